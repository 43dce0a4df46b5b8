// Real hook processes and a hosted agent, answered from the page.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { hook } from "./binary.js";
import { call, end, expect, reply, result, test, user } from "./harness.js";

const ALLOW = { behavior: "allow" };
const asks = (page) => page.locator(".card:has(> .ask .button)");
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
const running = (id, command, more) => call(id, "Bash", { command }, more);

async function shown(app, page, records) {
  const server = await app.show(user("go") + records);
  await expect(page.locator(".bubble")).toBeVisible();
  return server;
}

test("of two surfaces that race, one is taken and both show it", async ({ app, page, context }) => {
  app.expected = /409/;
  await shown(app, page, running("a", "make"));
  const other = await context.newPage();
  await other.goto((await app.start()).url);
  const { decision } = hook(app, "make");
  const held = [];
  for (const [each, name] of [
    [page, "Approve"],
    [other, "Reject"],
  ]) {
    await each.route(/answer/, (route) => held.push(route));
    await press(each, name);
  }
  await expect.poll(() => held.length).toBe(2);
  const responses = [page, other].map((each) => each.waitForResponse(/answer/));
  await Promise.all(held.map((route) => route.continue()));
  const isAllowed = (await decision).behavior === "allow";
  expect((await Promise.all(responses)).map((response) => response.ok())).toEqual([isAllowed, !isAllowed]);
  app.append(result("a", isAllowed ? "" : "The user rejected this call.", !isAllowed));
  for (const each of [page, other])
    await expect(each.locator(".verdict")).toHaveText(`${isAllowed ? "Approved" : "Rejected"} on the page`);
});

test("an ask that the agent's terminal answers is withdrawn", async ({ app, page }) => {
  await shown(app, page, running("a", "make"));
  const { decision } = hook(app, "make");
  await expect(asks(page)).toHaveCount(1);
  app.append(result("a", "built"));
  expect(await decision).toBe(null);
  await expect(page.locator(".verdict")).toHaveText("Approved in Claude Code");
  await expect(asks(page)).toHaveCount(0);
});

test("an answer is not told as final if the agent did otherwise", async ({ app, page }) => {
  await shown(app, page, running("a", "make"));
  const { decision } = hook(app, "make");
  await press(page, "Reject");
  await decision;
  await expect(app.card("a")).toContainText("Rejection sent");
  app.append(result("a", "built"));
  await expect(page.locator(".verdict")).toHaveText("Approved in Claude Code");
});

test("an answer reaches only one of two identical calls", async ({ app, page }) => {
  await shown(app, page, running("a", "make") + running("b", "make"));
  const first = hook(app, "make");
  await expect(asks(page)).toHaveCount(1);
  const second = hook(app, "make");
  await expect(asks(page)).toHaveCount(2);
  await press(asks(page).last(), "Approve");
  expect(await second.decision).toEqual(ALLOW);
  await expect(asks(page)).toHaveCount(1);
  expect(first.child.exitCode).toBe(null);
  await press(page, "Reject");
  expect((await first.decision).behavior).toBe("deny");
});

test("a sub-agent's ask is shown whole at the end, and leaves with its answer", async ({ app, page }) => {
  const inner = running("b", "make", { parent_tool_use_id: "a" });
  await shown(app, page, call("a", "Agent", { description: "Build" }) + inner);
  const rule = {
    type: "addRules",
    behavior: "allow",
    destination: "localSettings",
    rules: [{ toolName: "Bash", ruleContent: "make" }],
  };
  const tool_input = { command: "make", dangerouslyDisableSandbox: true };
  const { decision } = hook(app, "", { agent_id: "x", tool_input, permission_suggestions: [rule] });
  await expect(asks(page)).toContainText("dangerouslyDisableSandbox: true");
  app.append(end() + user("and then"));
  await expect(page.locator(".bubble")).toHaveCount(2);
  await asks(page).getByLabel("More options").click();
  await press(page, "Always allow Bash(make)");
  expect(await decision).toEqual({ ...ALLOW, updatedPermissions: [rule] });
  await expect(asks(page)).toHaveCount(0);
});

test("a killed hook takes its ask with it", async ({ app, page }) => {
  await shown(app, page, running("a", "make"));
  const { child } = hook(app, "make");
  await expect(asks(page)).toHaveCount(1);
  child.kill("SIGKILL");
  await expect(asks(page)).toHaveCount(0);
});

test("a killed server decides nothing, and the next one has the ask", async ({ app, page }) => {
  app.expected = /ERR_/;
  const server = await shown(app, page, running("a", "make"));
  const { child, decision } = hook(app, "make");
  await expect(asks(page)).toHaveCount(1);
  server.child.kill("SIGKILL");
  await page.goto((await app.start()).url);
  await expect(asks(page)).toHaveCount(1);
  expect(child.exitCode).toBe(null);
  await press(page, "Approve");
  expect(await decision).toEqual(ALLOW);
});

test("a hook steps aside from a server that hangs", async ({ app, page }) => {
  const server = await shown(app, page, running("a", "make"));
  server.child.kill("SIGSTOP");
  const decision = await hook(app, "make").decision;
  server.child.kill("SIGCONT");
  expect(decision).toBe(null);
});

test("a follow-up goes to one hook, and without any the resume command is shown", async ({ app, page }) => {
  await shown(app, page, reply("Done.") + end());
  await expect(page.locator(".below")).toContainText("claude --resume s");
  const start = () => hook(app, "", { hook_event_name: "Stop" }).child;
  const first = start();
  const [said, ended] = [text(first.stderr), once(first, "exit")];
  await page.getByPlaceholder("Send a follow-up").fill("One\nmore");
  expect((await once(start(), "exit"))[0]).toBe(0);
  await page.keyboard.press("Enter");
  expect([await said, (await ended)[0]]).toEqual(["One\nmore", 2]);
});

test("hooks are offered to a session that waits, and installed only as they were shown", async ({
  app,
  page,
}) => {
  app.expected = /409/;
  const settings = join(app.home, ".claude/settings.json");
  await shown(app, page, call("q", "AskUserQuestion", { questions: [] }));
  await press(page, "Set up…");
  await expect(page.getByRole("dialog")).toContainText("PermissionRequest");
  app.write('{"model": "m"}', settings);
  await press(page, "Install");
  await expect(page.getByRole("status")).toContainText("has changed since it was shown");
  await press(page, "Set up…");
  await expect(page.getByRole("dialog")).toContainText('"model"');
  await press(page, "Install");
  await expect(page.getByRole("button", { name: "Set up…" })).toHaveCount(0);
  expect(Object.keys(JSON.parse(readFileSync(settings)))).toEqual(["model", "hooks"]);
});

test("a hosted agent takes prompts, answers and a stop, and its session is kept", async ({ app, page }) => {
  app.expected = /ERR_/;
  const host = await app.start(["run", "--", process.execPath, join(import.meta.dirname, "acp-agent.js")]);
  await page.goto(host.url);
  const prompt = async (words) => {
    await page.getByPlaceholder("Send a follow-up").fill(words);
    await page.keyboard.press("Enter");
  };
  for (const [name, heard] of [
    ["Allow", "yes"],
    ["Refuse", "no"],
    ["Stop", "cancelled"],
  ]) {
    await prompt(`make ${name}`);
    await expect(asks(page)).toContainText(`make ${name}`);
    await press(page, name);
    await expect(page.getByText(`Heard ${heard}`)).toBeVisible();
  }
  await prompt("crash");
  expect(await host.ended).toBe(2);
  await page.goto((await app.start()).url);
  await expect(page.getByText("Heard no")).toBeVisible();
  await expect(page.locator(".facts")).toContainText("Tiny");
  await expect(page.locator(".heading").getByRole("img", { name: "Interrupted" })).toBeVisible();
});
