// Real agents, answered from the page. `scripts/test-agents` runs these.

import { expect, HOOKS, script, test } from "./rig.js";

// Codex's socket can only be reached from inside the rig.
const BESIDE = '"$RIG_BIN" serve >/dev/null &';
const HOST = '"$RIG_BIN" run -- $RIG_ACP_COMMAND >/dev/null 2>"$RIG_RUN/stderr.log" &';
const FIXED = "discount_percent // 100";
const bash = (command) => ({ name: "Bash", input: { command } });

async function followUp(rig, page) {
  await expect(page.getByText("The release is ready.")).toBeVisible();
  await rig.prompt("Now say what changed in one line.");
  await expect(page.getByText("One line: the discount is now a percent.")).toBeVisible();
}

async function answerQuestions(rig) {
  await rig.choose("be rounded", /Down/);
  await rig.choose("be rounded", "Next");
  for (const name of [/Empty cart/, /Odd cents/, "Send"]) await rig.choose("need a test", name);
}

async function refine(rig, page) {
  await rig.choose("Fix the discount", "Refine");
  await page.getByPlaceholder("Describe what should change").fill("Add a step that runs the tests.");
  await rig.choose("Fix the discount", "Submit refinement");
}

test("Claude Code: approve, reject, questions, a plan and a follow-up", async ({ rig, page }) => {
  await rig.start("claude-tui", "approval", HOOKS);
  await rig.choose("mkdir build", "Approve");
  await rig.reject("rm README.md", "Keep the README.");
  await answerQuestions(rig);
  await refine(rig, page);
  await rig.chooseMore("Run the tests.", "Execute, and allow all edits");
  await followUp(rig, page);
  expect([rig.has("build"), rig.has("README.md")]).toEqual([true, true]);
  expect(rig.read("cart.py")).toContain(FIXED);
  for (const text of ["Keep the README.", "Empty cart, Odd cents", "Add a step that runs"])
    expect(rig.told()).toContain(text);
  expect(rig.screen()).not.toMatch(/hook (error|failed)/i);
  await rig.prompt('Is <b> & "this" kept?');
  await expect(page.getByText("Noted.")).toBeVisible();
});

test("Claude Code: always allow is kept, and the next such call asks nobody", async ({ rig }) => {
  const calls = [bash("git tag one")];
  await rig.start("claude-tui", script([{ calls }, { calls: [bash("git tag two")] }]), HOOKS);
  await rig.chooseMore("git tag one", /^Always allow/);
  await rig.see("Finished.");
  expect(rig.read(".claude/settings.local.json")).toContain("git tag");
  expect(rig.has(".git/refs/tags/two")).toBe(true);
});

test("Claude Code: its own terminal answers first", async ({ rig, page }) => {
  await rig.start("claude-tui", "terminal-first", HOOKS);
  await expect(rig.ask("mkdir build")).toBeVisible();
  await expect(page.getByText("I left the README alone.")).toBeVisible();
  await page.getByRole("button", { name: "Ran 2 commands" }).click();
  await expect(page.locator(".card .status")).toHaveText([
    "Approved in Claude Code",
    "Answered in Claude Code",
  ]);
  await expect(rig.ask("")).toHaveCount(0);
  expect([rig.has("build"), rig.has("README.md")]).toEqual([true, true]);
});

test("Claude Code: of two identical calls, one is allowed and one is not", async ({ rig }) => {
  const calls = [bash("echo line >> log"), bash("echo line >> log")];
  await rig.start("claude-tui", script([{ calls }]), HOOKS);
  await rig.choose("echo line", "Approve");
  await expect.poll(() => rig.has("log")).toBe(true);
  await rig.choose("echo line", "Reject");
  await rig.see("Finished.");
  expect(rig.read("log")).toBe("line\n");
});

test("Claude Code: a background sub-agent is answered, and else handed to the terminal", async ({ rig }) => {
  await rig.start("claude-tui", "background", HOOKS);
  await rig.choose("mkdir build", "Approve");
  await expect(rig.ask("mkdir dist")).toBeVisible();
  await rig.see("Do you want to proceed?");
  await expect(rig.ask("mkdir dist")).toHaveCount(0);
  expect([rig.has("build"), rig.has("dist")]).toEqual([true, false]);
});

test("Claude Code: answered from the terminal view", async ({ rig }) => {
  const view = 'term new-session -d -s view -x 120 -y 40 "$RIG_BIN tui"';
  await rig.start("claude-tui", script([{ calls: [bash("mkdir build")] }]), `${HOOKS}\n${view}`);
  await rig.see("1 Approve", "view");
  await expect(() => {
    rig.press("1", "view");
    expect(rig.has("build")).toBe(true);
  }).toPass();
  await rig.see("Approved in the terminal view", "view");
});

test("Claude Code: answered from Telegram", async ({ bot, rig, page }) => {
  await bot.follow();
  await rig.start("claude-tui", script([{ calls: [bash("mkdir build")] }]), HOOKS);
  const ask = await bot.sees("Permission request");
  bot.press(ask, "Approve", 7);
  await expect.poll(() => bot.toasts).toHaveLength(1);
  expect(rig.has("build")).toBe(false);
  bot.press(ask, "Approve");
  await expect(page.locator(".verdict")).toHaveText("Approved in Telegram");
  await expect.poll(() => rig.has("build")).toBe(true);
  bot.say("And now?", { to: await bot.sees("Finished.") });
  await bot.sees("Noted.");
});

test("Codex: approve, reject, a question, a change, always allow and a follow-up", async ({ rig, page }) => {
  await rig.start("codex-tui", "attach", BESIDE);
  await rig.choose("mkdir build", "Approve");
  await rig.reject("rm README.md", "Keep the README.");
  for (const name of [/Down/, "Send"]) await rig.choose("be rounded", name);
  await rig.choose(FIXED, "Approve");
  await rig.chooseMore("mkdir dist", /^Always allow/);
  await followUp(rig, page);
  expect(["build", "README.md", "dist"].map(rig.has)).toEqual([true, true, true]);
  expect(rig.read("cart.py")).toContain(FIXED);
  expect(rig.read("../.codex/rules/default.rules")).toContain("mkdir");
  expect(rig.told()).toContain("Keep the README.");
});

test("Codex: a plan is refined and executed", async ({ rig, page }) => {
  await rig.start("codex-tui", "plan", BESIDE);
  await refine(rig, page);
  await rig.choose("Run the tests.", "Execute");
  await expect(page.getByText("The plan is done.")).toBeVisible();
  await expect(rig.ask("")).toHaveCount(0);
  expect(rig.read("cart.py")).toContain(FIXED);
});

for (const RIG_PI of ["pi", "pi-old"]) {
  test(`${RIG_PI}: approve, reject, its own dialog and a follow-up`, async ({ rig, page }) => {
    await rig.start("pi-tui", "approval", `${HOOKS} --gate-pi`, { RIG_PI });
    await rig.choose("mkdir build", "Approve");
    await rig.reject("rm README.md", "Keep the README.");
    await expect(rig.ask(FIXED)).toBeVisible();
    rig.press("Enter");
    await followUp(rig, page);
    expect([rig.has("build"), rig.has("README.md")]).toEqual([true, true]);
    expect(rig.read("cart.py")).toContain(FIXED);
    expect(rig.told()).toContain("Keep the README.");
  });
}

test("Claude's ACP adapter: permissions, questions, a plan and a follow-up", async ({ rig, page }) => {
  await rig.start("acp", "approval-hosted", HOST);
  await rig.prompt("Get the shop ready for a release.");
  await rig.ask("mkdir build").locator(".main").click();
  await rig.ask("rm README.md").locator(".button").first().click();
  await answerQuestions(rig);
  await rig.ask("Fix the discount").locator(".main").click();
  await rig.ask(FIXED).locator(".main").click();
  await followUp(rig, page);
  expect([rig.has("build"), rig.has("README.md")]).toEqual([true, true]);
  expect(rig.read("cart.py")).toContain(FIXED);
});

test("Gemini CLI, hosted: permissions and a follow-up", async ({ rig, page }) => {
  await rig.start("gemini-acp", "approval-hosted", HOST);
  await rig.prompt("Get the shop ready for a release.");
  await rig.ask("mkdir build").locator(".main").click();
  await rig.ask("rm README.md").locator(".button").first().click();
  await rig.ask(FIXED).locator(".main").click();
  await followUp(rig, page);
  expect([rig.has("build"), rig.has("README.md")]).toEqual([true, true]);
  expect(rig.read("cart.py")).toContain(FIXED);
});
