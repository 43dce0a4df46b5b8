// Gives a test a `box`: another machine, which the app's home reaches over ssh as "box".

import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { binary, environmentOf } from "../binary.js";
import { expect } from "../harness.js";
import { test as base } from "../telegram/bot.js";
import { SshMachine, write } from "./sshd.js";

export const SETTINGS = 'remotes = [{ ssh = "box" }]\n';

/** The records of a session whose id is `id`, in place of "s". */
export const named = (id, records) => records.replaceAll('"sessionId":"s"', `"sessionId":"${id}"`);

export const test = base.extend({
  box: async ({ app }, use) => {
    const box = await new SshMachine().start("box", join(app.home, "../box"), binary());
    box.introduceTo(app.home);
    box.file = join(box.home, ".claude/projects/shop/s.jsonl");
    box.write = (text, id = "s") => write(join(box.file, `../${id}.jsonl`), named(id, text));
    box.append = (text) => appendFileSync(box.file, text);
    await use(box);
    box.stop();
  },
  /** The app's command line. */
  near: async ({ app }, use) => {
    const near = {
      settings: (text) => app.write(text, join(app.home, ".config/tooltrail/config.toml")),
      write: (text, id) => app.write(named(id, text), join(app.file, `../${id}.jsonl`)),
      start: (args, done) =>
        execFile(binary(), args, { env: environmentOf(app.home), cwd: app.home, maxBuffer: 1e9 }, done),
      run: (...args) =>
        new Promise((done) => {
          near.start(args, (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr }));
        }),
      async json(...args) {
        const { code, stdout, stderr } = await near.run(...args, "--json");
        expect([code, stderr]).toEqual([0, ""]);
        return JSON.parse(stdout);
      },
    };
    near.settings(SETTINGS);
    await use(near);
  },
});
