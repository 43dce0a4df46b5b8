import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./tests/binary.js";

export default defineConfig({
  testDir: "tests",
  // `scripts/test-agents` installs the real agents, and sets this.
  testIgnore: process.env.RIG_AGENTS ? [] : "agents/**",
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
