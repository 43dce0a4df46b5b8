// Gives a test a `bot`: a stand-in, and the means to pair with it. The test fails if a request broke a rule.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { binary } from "../binary.js";
import { test as base, expect } from "../harness.js";
import { StandIn, TOKEN } from "./standin.js";

export const test = base.extend({
  bot: async ({ app }, use) => {
    const bot = await new StandIn().start();
    const runs = [];
    /** Starts a command. What it prints gathers in `output`. */
    bot.run = (args, env = {}) => {
      const child = spawn(binary(), args, {
        env: { HOME: app.home, TOOLTRAIL_TELEGRAM_API: bot.url, ...env },
      });
      const run = { child, output: "", code: once(child, "close").then(([code]) => code) };
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (chunk) => {
          run.output += chunk;
        });
      }
      run.prints = (text) => expect.poll(() => run.output).toContain(text);
      runs.push(run);
      return run;
    };
    bot.pair = async () => {
      const setup = bot.run(["telegram", "setup"], { TOOLTRAIL_TELEGRAM_TOKEN: TOKEN });
      await setup.prints("Waiting");
      bot.say("/start guess", { user: 7, chat: { id: 7, type: "private" } });
      bot.say(`/start ${setup.output.match(/t\.me\/trail_bot\?start=(\w+)/)[1]}`);
      expect(await setup.code).toBe(0);
      bot.messages.length = 0;
      bot.resetPace();
    };
    /** The message that has this text, once there is one. */
    bot.sees = async (text) => {
      const find = () => bot.messages.findLast((message) => message.text.includes(text));
      await expect
        .poll(() => (find() ? text : bot.messages.map((each) => each.text)), {
          timeout: 90_000,
          intervals: [50],
        })
        .toBe(text);
      return find();
    };
    /** As `sees`, but it also waits until the bridge knows the message's id, and so would know a reply to it. */
    bot.canReplyTo = async (text) => {
      const message = await bot.sees(text);
      const file = join(app.home, ".local/share/tooltrail/telegram-chat.json");
      const knownIds = () => Object.keys(JSON.parse(readFileSync(file, "utf8")).routes);
      await expect.poll(knownIds, { intervals: [50] }).toContain(String(message.message_id));
      return message;
    };
    /** Sends `/sessions` until the list has this text. Returns that list, and keeps none in `messages`. */
    bot.lists = async (text) => {
      for (;;) {
        const countBefore = bot.messages.length;
        bot.say("/sessions");
        await expect.poll(() => bot.messages.length, { intervals: [50] }).toBe(countBefore + 1);
        const list = bot.messages.pop();
        if (list.text.includes(text)) return list;
      }
    };
    /** Kills a bridge at a moment when it has taken every update, and waits for its last request. */
    bot.kill = async (bridge) => {
      await expect.poll(() => bot.unconfirmedUpdates()).toBe(0);
      bridge.child.kill("SIGKILL");
      await bridge.code;
      await expect.poll(() => bot.openConnections()).toBe(0);
      bot.resetPace();
    };
    /** Pairs, starts the bridge and follows every session. */
    bot.follow = async () => {
      await bot.pair();
      const bridge = bot.run(["telegram"]);
      bot.say("/follow all");
      const confirmation = await bot.sees("Following every session");
      // An open turn's first message may have come after it already, and will be edited.
      bot.messages.splice(bot.messages.indexOf(confirmation), 1);
      return bridge;
    };
    await use(bot);
    for (const { child } of runs) child.kill();
    await Promise.all(runs.map((run) => run.code));
    bot.stop();
    expect(bot.offences).toEqual([]);
    for (const { output } of runs) expect(output).not.toContain(TOKEN.split(":")[1]);
  },
});
