// Real hook processes that are suspended, are sent odd JSON, or outlive a server.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { binary, hook } from "./binary.js";
import { call, end, expect, result, test, user } from "./harness.js";

const HALF_AN_EMOJI = "\ud83d";
const asks = (page) => page.locator(".card:has(> .ask .button)");
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

async function shown(app, page, records) {
  const server = await app.show(user("go") + records);
  await expect(page.locator(".bubble")).toBeVisible();
  return server;
}

test("an answer that failed while its hook was suspended is not applied afterwards", async ({
  app,
  page,
}) => {
  app.expected = /409/;
  await shown(app, page, call("a", "Bash", { command: "make" }));
  const { child, decision } = hook(app, "make");
  await expect(asks(page)).toHaveCount(1);
  child.kill("SIGSTOP");
  try {
    const response = page.waitForResponse(/answer/);
    await press(page, "Approve");
    expect(await (await response).text()).toBe("The agent could not be reached.");
  } finally {
    child.kill("SIGCONT");
  }
  await press(page, "Reject");
  expect((await decision).behavior).toBe("deny");
});

test("a verdict is on the page and in `show` after a restart", async ({ app, page }) => {
  app.expected = /ERR_/;
  const server = await shown(app, page, call("a", "Bash", { command: "make" }));
  const { decision } = hook(app, "make");
  await press(page, "Reject");
  app.append(result("a", (await decision).message, true) + end());
  server.child.kill("SIGKILL");
  await page.goto((await app.start()).url);
  await expect(page.locator(".verdict")).toHaveText("Rejected on the page");
  const printed = execFileSync(binary(), ["show", "s"], { env: { HOME: app.home }, encoding: "utf8" });
  expect(printed).toContain("Rejected on the page");
});

test("a command with half of a surrogate pair is approved on its own card", async ({ app, page }) => {
  const command = `echo ${HALF_AN_EMOJI}`;
  await shown(app, page, call("a", "Bash", { command }));
  const { decision } = hook(app, command);
  await press(app.card("a"), "Approve");
  expect(await decision).toEqual({ behavior: "allow" });
});

test("the reply to a question changes nothing else in its input", async ({ app, page }) => {
  const question = `Which ${HALF_AN_EMOJI}?`;
  const deep = JSON.parse("[".repeat(300) + "]".repeat(300));
  const tool_input = { questions: [{ question, options: [{ label: "Red" }] }], [HALF_AN_EMOJI]: deep };
  await shown(app, page, call("a", "AskUserQuestion", tool_input));
  const { decision } = hook(app, "", { tool_name: "AskUserQuestion", tool_input });
  await asks(page).getByRole("button", { name: /Red/ }).click();
  await press(asks(page), "Send");
  expect((await decision).updatedInput).toEqual({ ...tool_input, answers: { [question]: "Red" } });
});

test("pi's helper takes a call with half of a surrogate pair", async ({ app, page }) => {
  await shown(app, page, "");
  const helper = spawn(binary(), ["hook", "pi"], { env: { HOME: app.home } });
  const said = text(helper.stdout);
  const asked = { toolCallId: "a", toolName: "Bash", input: { command: `echo ${HALF_AN_EMOJI}` } };
  helper.stdin.write(`${JSON.stringify({ session: "s", call: asked })}\n`);
  const response = page.waitForResponse(/answer/);
  await press(page, "Approve");
  await response;
  helper.stdin.end();
  await once(helper, "exit");
  expect(JSON.parse(await said)).toEqual({ allow: true });
});
