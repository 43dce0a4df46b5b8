// Runs a real agent in the rig, offline, with the test's home. The page is served from outside the rig.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { binary, ROOT } from "../binary.js";
import { expect } from "../harness.js";
import { test as base } from "../telegram/bot.js";

export { expect };

const RIG = join(ROOT, "../shared/rig");

export const test = base.extend({
  rig: async ({ app, page }, use, testInfo) => {
    testInfo.skip(!existsSync(RIG), "There is no rig in ../shared.");
    const run = join(app.home, "..");
    const tmux = (...args) =>
      execFileSync("tmux", ["-S", join(run, "tmux.sock"), ...args], { encoding: "utf8", stdio: "pipe" });
    let child;
    const rig = {
      /** `scenario` is a name or an object. `setup` runs inside the rig, before the agent. */
      async start(agent, scenario, setup, variables = {}) {
        const own = typeof scenario !== "string";
        if (own) app.write(JSON.stringify(scenario), join(run, "scenario.json"));
        app.write(`chmod -R u+w "$RIG_PROJECT"\n${setup}\n`, join(run, "setup.sh"));
        await page.goto((await app.start()).url);
        child = spawn(join(RIG, "run-agent.sh"), [agent, own ? join(run, "scenario.json") : scenario], {
          env: {
            ...process.env,
            ...variables,
            RIG_RUN: run,
            RIG_BIN: binary(),
            RIG_SETUP: join(run, "setup.sh"),
            RIG_ANSWERER: "none",
            RIG_HOLD: "300",
          },
          stdio: ["ignore", "ignore", "inherit"],
        });
      },
      tmux,
      screen: (session = "agent") => tmux("capture-pane", "-p", "-J", "-S", "-200", "-t", session),
      see: (text, session) =>
        expect(() => expect(rig.screen(session)).toContain(text)).toPass({ timeout: 60_000 }),
      press: (key, session = "agent") => tmux("send-keys", "-t", session, key),
      has: (name) => existsSync(join(app.home, "shop", name)),
      read: (name) => readFileSync(join(app.home, "shop", name), "utf8"),
      /** All that the model has been sent. */
      told: () =>
        readdirSync(join(run, "requests"))
          .map((name) => readFileSync(join(run, "requests", name), "utf8"))
          .join(),
      /** The card that can be answered and has this text. */
      ask: (text) => page.locator(".card:has(> .ask .button)").filter({ hasText: text }),
      async choose(text, name) {
        await rig
          .ask(text)
          .getByRole("button", { name, exact: typeof name === "string" })
          .click();
      },
      async chooseMore(text, name) {
        await rig.ask(text).getByLabel("More options").click();
        await rig.choose(text, name);
      },
      async reject(text, reason) {
        await rig.chooseMore(text, "Reject with a reason…");
        await page.getByPlaceholder("Tell the agent what to do instead").fill(reason);
        await rig.choose(text, "Send");
      },
      async prompt(text) {
        await page.getByPlaceholder("Send a follow-up").fill(text);
        await page.keyboard.press("Enter");
        await expect(page.locator(".bubble").last()).toHaveText(text);
      },
    };
    await use(rig);
    const ended = child?.exitCode === null && new Promise((done) => child.once("exit", done));
    child?.kill();
    await ended;
  },
});
