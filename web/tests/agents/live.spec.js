// The live status of the real Claude Code and pi, their queued follow-ups, and Claude Code in an editor.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { binary } from "../binary.js";
import { expect, HOOKS, script, test } from "./rig.js";

/** It runs until the test creates the file `name`. */
const waitFor = (name) => `touch started; until test -e ${name}; do sleep 0.1; done`;
const claudeRuns = (command) => ({ calls: [{ name: "Bash", input: { command } }] });
const piRuns = (command) => ({ calls: [{ name: "bash", input: { command } }] });

/** What a command that has only just started says of the session. */
function liveStatus(app) {
  const run = (command) =>
    JSON.parse(execFileSync(binary(), [command, "--json"], { env: { HOME: app.home }, encoding: "utf8" }));
  const needsYou = run("status").workspaces.some((workspace) => workspace.needs_you);
  return { status: run("list").sessions[0]?.status, needsYou };
}

async function sendFollowUp(page, text) {
  const response = page.waitForResponse(/tell/);
  await page.getByPlaceholder("Send a follow-up").fill(text);
  await page.keyboard.press("Enter");
  expect((await response).ok()).toBe(true);
}

for (const [name, agent, runs, setup] of [
  ["Claude Code", "claude-tui", claudeRuns, HOOKS],
  ["pi", "pi-tui", piRuns, `${HOOKS} --gate-pi`],
]) {
  test(`${name}: needs you, working, idle and gone`, async ({ app, rig, page }) => {
    const scenario = script([runs(waitFor("go"))]);
    scenario.threads.push({ match: "Once more.", steps: [runs("mkdir again")] });
    await rig.start(agent, scenario, setup);
    await expect(rig.ask("touch started")).toBeVisible();
    expect(liveStatus(app)).toEqual({ status: "blocked", needsYou: true });

    await rig.choose("touch started", "Approve");
    await expect.poll(() => rig.has("started")).toBe(true);
    await expect.poll(() => liveStatus(app)).toEqual({ status: "running", needsYou: false });

    rig.touch("go");
    await expect.poll(() => liveStatus(app)).toEqual({ status: "success", needsYou: false });

    await rig.prompt("Once more.");
    await expect(rig.ask("mkdir again")).toBeVisible();
    process.kill(Number(rig.tmux("display-message", "-p", "-t", "agent", "#{pane_pid}")), "SIGKILL");
    await expect(rig.ask("")).toHaveCount(0);
    await expect(page.getByText("Interrupted").first()).toBeVisible();
    await expect.poll(() => liveStatus(app).needsYou).toBe(false);
  });
}

for (const RIG_PI of ["pi", "pi-old"]) {
  test(`${RIG_PI}: follow-ups are queued while it works, and outlive Stop`, async ({ rig, page }) => {
    const queue = await rig.watchQueue();
    await rig.start("pi-tui", script([piRuns(waitFor("never"))]), HOOKS, { RIG_PI });
    await expect.poll(() => rig.has("started")).toBe(true);
    await sendFollowUp(page, "First of two.");
    await sendFollowUp(page, "Second\u2028of two.");
    await expect.poll(queue).toEqual(["First of two.", "Second\u2028of two."]);

    await page.getByRole("button", { name: "Stop", exact: true }).click();
    await expect.poll(queue).toEqual([]);
    await expect(page.locator(".bubble")).toHaveText(["Go on.", "First of two.", /^Second\sof two\.$/]);
  });
}

test("Claude Code: follow-ups are queued while it works, and outlive Esc", async ({ rig, page }) => {
  const queue = await rig.watchQueue();
  const scenario = script([], { allow: ["Bash"] });
  scenario.threads.push({ match: "Once more.", steps: [claudeRuns(waitFor("never"))] });
  await rig.start("claude-tui", scenario, HOOKS);
  await expect(page.getByPlaceholder("Send a follow-up")).toBeVisible();
  rig.tmux("send-keys", "-t", "agent", "-l", "Once more.");
  await rig.see("Once more.");
  rig.press("Enter");
  await expect.poll(() => rig.has("started")).toBe(true);
  await sendFollowUp(page, "First of two.");
  await sendFollowUp(page, "Second of two.");
  await expect.poll(queue).toEqual(["First of two.", "Second of two."]);

  rig.press("Escape");
  await expect.poll(queue).toEqual([]);
  await expect(page.locator(".bubble").last()).toHaveText(/First of two\.\s+Second of two\./);
});

/** Starts the editor in place of the rig's own run of the agent. */
function inEditor(entrypoint) {
  const host = join(import.meta.dirname, "editor-host.js");
  return `${HOOKS}\ncd "$RIG_PROJECT"\n"${process.execPath}" "${host}" ${entrypoint} "Go on."`;
}

for (const entrypoint of ["claude-vscode", "sdk-ts"]) {
  test(`Claude Code in ${entrypoint}: an ask outlives its surface, and Telegram answers it`, async ({
    app,
    bot,
    rig,
    page,
  }) => {
    app.expected = /ERR_/;
    const server = await rig.start("claude", script([claudeRuns("mkdir build")]), inEditor(entrypoint));
    await expect(rig.ask("mkdir build")).toBeVisible();
    await expect.poll(() => rig.has("prompt-open")).toBe(true);
    // A hook that hides the prompt steps aside as soon as no surface is left, as it does after 20 s.
    await server.stop();
    await bot.follow();
    await page.goto((await app.start()).url);
    const ask = await bot.sees("Permission request");
    bot.press(ask, "Approve");
    await expect(page.locator(".verdict")).toHaveText("Approved in Telegram");
    await expect.poll(() => rig.has("build")).toBe(true);
  });
}

test("Claude Code in an editor: the ask is withdrawn when the editor answers", async ({ rig, page }) => {
  await rig.start("claude", script([claudeRuns(`${waitFor("go")}; exit 3`)]), inEditor("claude-vscode"));
  await expect(rig.ask("touch started")).toBeVisible();
  rig.touch("editor-approves");
  await expect(rig.ask("")).toHaveCount(0);
  rig.touch("go");
  await expect(page.locator(".verdict")).toHaveText("Approved in Claude Code");
});
