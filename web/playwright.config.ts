import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./tests/binary.js";

export default defineConfig({
  testDir: "tests",
  projects: [
    // `scripts/test-agents` installs the real agents, and sets this variable.
    { name: "page", testIgnore: process.env.RIG_AGENTS ? "package/**" : ["package/**", "agents/**"] },
    // Each of these files builds the package in the same folder, so they take turns.
    { name: "package", testMatch: "package/*.spec.js", workers: 1 },
  ],
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "dot",
  use: {
    viewport: { width: 1200, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromiumPath() },
  },
});
