// Runs a real agent in the rig, offline, with the test's home. The page is served from outside the rig.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { binary, ROOT } from "../binary.js";
import { expect } from "../harness.js";
import { test as base } from "../telegram/bot.js";

export { expect };

const RIG = join(ROOT, "../shared/rig");

export const HOOKS = '"$RIG_BIN" hooks install --yes';

/** A scenario in which the prompt "Go on." is followed by these steps, and then by "Finished." */
export const script = (steps, more) => ({
  title: "Go",
  prompt: "Go on.",
  done: "Finished.",
  threads: [{ match: "Go on.", steps: [...steps, { text: "Finished." }] }],
  ...more,
});

export const test = base.extend({
  rig: async ({ app, page }, use, testInfo) => {
    testInfo.skip(!existsSync(RIG), "There is no rig in ../shared.");
    const run = join(app.home, "..");
    const tmux = (...args) =>
      execFileSync("tmux", ["-S", join(run, "tmux.sock"), ...args], { encoding: "utf8", stdio: "pipe" });
    let child;
    let surface;
    const rig = {
      /** `scenario` is a name or an object. `setup` runs inside the rig, before the agent. Returns the page's server. */
      async start(agent, scenario, setup, variables = {}, serve = () => app.start()) {
        const own = typeof scenario !== "string";
        if (own) app.write(JSON.stringify(scenario), join(run, "scenario.json"));
        app.write(`chmod -R u+w "$RIG_PROJECT"\n${setup}\n`, join(run, "setup.sh"));
        const server = await serve();
        await page.goto(server.url);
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
        return server;
      },
      /** Listens as one more surface. Returns a function that gives the follow-ups that are queued. */
      async watchQueue() {
        let prompts = [];
        const folder = join(app.home, ".local/state/tooltrail/asks");
        mkdirSync(folder, { recursive: true });
        surface = createServer((socket) => {
          let unread = "";
          // A publisher may end before it has read the hello.
          socket.on("error", () => socket.destroy());
          socket.setEncoding("utf8").on("data", (chunk) => {
            const lines = (unread + chunk).split("\n");
            unread = lines.pop();
            for (const message of lines.map((line) => JSON.parse(line))) {
              if (message.type === "queue") prompts = message.prompts;
            }
          });
          socket.write('{"type": "hello", "version": 2}\n');
        });
        await once(surface.listen(join(folder, "test.sock")), "listening");
        return () => prompts;
      },
      tmux,
      screen: (session = "agent") => tmux("capture-pane", "-p", "-J", "-S", "-200", "-t", session),
      see: (text, session) =>
        expect(() => expect(rig.screen(session)).toContain(text)).toPass({ timeout: 60_000 }),
      press: (key, session = "agent") => tmux("send-keys", "-t", session, key),
      has: (name) => existsSync(join(app.home, "shop", name)),
      touch: (name) => app.write("", join(app.home, "shop", name)),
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
    surface?.close();
  },
});
