// Real agents, answered from the stand-in for Telegram. `scripts/test-agents` runs these.

import { expect, test } from "./rig.js";

// Codex's socket can only be reached from inside the rig. The stand-in cannot be, so that server must not run the bridge.
const BESIDE = 'XDG_DATA_HOME="$RIG_RUN/unpaired" "$RIG_BIN" serve >/dev/null &';

test("Codex: a plan comes to the chat once, and is refined and executed there", async ({ bot, rig }) => {
  await bot.follow();
  await rig.start("codex-tui", "plan", BESIDE);
  const plans = () => bot.messages.filter(({ text }) => text.includes("Fix the discount"));
  bot.say("Add a step that runs the tests.", { to: await bot.canReplyTo("❓ Fix the discount") });
  bot.press(await bot.sees("Run the tests."), "Execute");
  await bot.sees("The plan is done.");
  expect(plans().map(({ text }) => [...text][0])).toEqual(["❓", "❓"]);
});
