// How asks, drafts and queued follow-ups look and behave on the page.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hook } from "./binary.js";
import { call, expect, result, test, user } from "./harness.js";

const button = (within, name) => within.getByRole("button", { name, exact: true });
const followUp = (page) => page.getByPlaceholder("Send a follow-up");
const reasonBox = (page) => page.getByPlaceholder("Tell the agent what to do instead");

/** Shows a session in which Claude Code's hook asks about the call `a`. */
async function asked(app, page, tool_input = { command: "make" }, tool_name = "Bash", more = {}) {
  await app.show(user("go") + call("a", tool_name, tool_input));
  await expect(page.locator(".bubble")).toBeVisible();
  const asking = hook(app, "", { tool_name, tool_input, ...more });
  await expect(button(page, "Approve")).toBeEnabled();
  return asking;
}

/** An ask takes no keys when it has just come on screen, so the key is pressed until `locator` shows. */
function pressUntilShown(page, key, locator) {
  async function press() {
    if (await locator.isVisible()) return true;
    await page.keyboard.press(key);
    return locator.isVisible();
  }
  return expect.poll(press).toBe(true);
}

async function typeReason(page, text) {
  await page.getByLabel("More options").click();
  await button(page, "Reject with a reason…").click();
  await reasonBox(page).fill(text);
}

const storedDrafts = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((name) => name.startsWith("tooltrail.draft.")));

test("a call that waits says so, and counts the time", async ({ app, page }) => {
  await asked(app, page);
  await expect(button(page, "Waiting to run a command")).toContainText(/\ds/);
  await expect(app.card("a").locator(".time")).toContainText(/\ds/);
  await expect(page.locator(".headline .waited")).toContainText(/\ds/);
  await expect(page.locator("[data-shimmer]")).toHaveCount(0);
});

test("1 approves", async ({ app, page }) => {
  const { decision } = await asked(app, page);
  await pressUntilShown(page, "1", page.getByText("Starting…"));
  expect(await decision).toEqual({ behavior: "allow" });
});

test("3 takes a reason, in which digits are only text", async ({ app, page }) => {
  const { decision } = await asked(app, page);
  await pressUntilShown(page, "3", reasonBox(page));
  await reasonBox(page).fill("");
  await page.keyboard.type("1 at a time");
  await page.keyboard.press("Enter");
  expect((await decision).message).toContain("1 at a time");
  await expect(app.card("a")).toContainText("Rejection sent");
  await expect.poll(() => storedDrafts(page)).toEqual([]);
});

test("a key shows a lasting option before it chooses it", async ({ app, page }) => {
  const rules = [{ toolName: "Bash", ruleContent: "make" }];
  const rule = { type: "addRules", behavior: "allow", destination: "localSettings", rules };
  const { decision } = await asked(app, page, undefined, "Bash", { permission_suggestions: [rule] });
  await pressUntilShown(page, "4", button(page, "Always allow Bash(make)"));
  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.press("4");
  expect((await decision).updatedPermissions).toEqual([rule]);
});

test("a long command is whole, and no key answers it while its buttons are off screen", async ({
  app,
  page,
}) => {
  const lines = Array.from({ length: 600 }, (_, index) => `echo ${index} ${"x".repeat(40)}`);
  const command = `${lines.join("\n")}\n${"y".repeat(2000)}`;
  const { child } = await asked(app, page, { command });
  const code = app.card("a").locator("pre").first();
  expect(await code.textContent()).toBe(command);
  expect(await code.evaluate((pre) => pre.scrollWidth <= pre.clientWidth && !pre.closest(".clip"))).toBe(
    true,
  );
  await page.keyboard.press("g");
  await expect(button(page, "Approve")).not.toBeInViewport();
  await pressUntilShown(page, "1", page.getByText("No ask is on screen."));
  expect(child.exitCode).toBe(null);
});

test("a long diff and its long path are whole", async ({ app, page }) => {
  const file_path = `/${"folder/".repeat(40)}last.txt`;
  await asked(app, page, { file_path, content: "line\n".repeat(2500) }, "Write");
  await expect(app.card("a").locator(".diff > div")).toHaveCount(2500);
  const path = app.card("a").getByText(file_path).last();
  expect(await path.evaluate((span) => span.scrollWidth <= span.clientWidth)).toBe(true);
});

test("a key answers neither of two asks until one has the focus", async ({ app, page }) => {
  const first = await asked(app, page);
  app.append(call("b", "Bash", { command: "make clean" }));
  await button(page, "Waiting to run a command").click();
  await expect(app.card("b")).toBeVisible();
  const second = hook(app, "make clean");
  await expect(button(page, "Approve").nth(1)).toBeEnabled();
  await pressUntilShown(page, "2", page.getByText("Move to the ask that you mean."));
  await button(page, "Approve").nth(1).focus();
  await pressUntilShown(page, "2", page.getByText("Rejection sent"));
  expect((await second.decision).behavior).toBe("deny");
  expect(first.child.exitCode).toBe(null);
});

test("Esc and a click elsewhere close the options", async ({ app, page }) => {
  await asked(app, page);
  for (const close of [() => page.keyboard.press("Escape"), () => page.locator("h1").click()]) {
    await page.getByLabel("More options").click();
    await expect(button(page, "Reject with a reason…")).toBeVisible();
    await close();
    await expect(button(page, "Reject with a reason…")).toBeHidden();
  }
});

test("a reason survives a reload, and is kept if its ask is answered elsewhere", async ({ app, page }) => {
  await asked(app, page);
  await typeReason(page, "Use the other branch");
  await page.reload();
  await expect(reasonBox(page)).toHaveValue("Use the other branch");
  await reasonBox(page).click();
  app.append(result("a", "built"));
  await expect(followUp(page)).toHaveValue("Use the other branch");
  await expect(followUp(page)).toBeFocused();
  await expect(page.getByRole("alert")).toContainText("What you typed is kept here.");
});

test("a follow-up survives a reload until it is sent", async ({ app, page }) => {
  await app.show(user("go"));
  await expect(page.locator(".bubble")).toBeVisible();
  hook(app, "", { hook_event_name: "Stop" });
  await followUp(page).fill("One more");
  await page.reload();
  await expect(followUp(page)).toHaveValue("One more");
  await followUp(page).press("Enter");
  await expect.poll(() => storedDrafts(page)).toEqual([]);
});

test("old drafts make room for a new one, and a damaged one does no harm", async ({ app, page }) => {
  await asked(app, page);
  await page.evaluate(() => {
    localStorage.setItem("tooltrail.draft.damaged", "{");
    for (let savedAt = 1; savedAt <= 30; savedAt++) {
      localStorage.setItem(`tooltrail.draft.${savedAt}`, JSON.stringify({ savedAt, value: "old" }));
    }
  });
  await typeReason(page, "New");
  const names = await storedDrafts(page);
  expect(names).toHaveLength(20);
  expect(names).toContain("tooltrail.draft.30");
});

test("an error goes once the user does something else", async ({ app }) => {
  app.expected = /409/;
  await app.gallery();
  const card = app.card("unreachable");
  await button(card, "Approve").click();
  await expect(card.getByRole("alert")).toBeVisible();
  await card.getByLabel("More options").click();
  await expect(card.getByRole("alert")).toHaveCount(0);
});

test("lasting options are buttons if nothing else approves, and a rejection can last", async ({
  app,
  page,
}) => {
  await app.gallery();
  await expect(app.card("ask-lasting").locator(".button")).toHaveText([
    "Reject",
    "Allow docker compose for this session",
    "Always allow docker compose",
  ]);
  await app.card("ask-never").getByLabel("More options").click();
  const request = page.waitForRequest(/answer/);
  await button(app.card("ask-never"), "Always reject").click();
  expect((await request).postDataJSON().answer).toEqual({ kind: "reject", reason: "", option: 0 });
});

test("a queued follow-up is shown as queued", async ({ app, page }) => {
  await app.gallery();
  await expect(page.getByRole("region", { name: "Queued" })).toContainText("to the changelog");
});

test("the hooks dialog fits a small window, and shows no backticks", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 560 });
  await app.show(user("go") + call("q", "AskUserQuestion", { questions: [] }));
  await button(page, "Set up…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("tooltrail hooks uninstall");
  await expect(dialog).not.toContainText("`");
  for (const name of ["Close", "Install"]) await expect(button(dialog, name)).toBeInViewport({ ratio: 0.99 });
  expect(await dialog.evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(true);
});

test("a server's message has its names as code, with no backticks", async ({ app, page }) => {
  app.expected = /404/;
  await app.show(user("go"), "&session=nothing");
  await expect(page.locator(".message code")).toHaveText("nothing");
  await expect(page.locator(".message")).not.toContainText("`");
});

test("X stops the turn", async ({ app, page }) => {
  const host = await app.start(["run", "--", process.execPath, join(import.meta.dirname, "acp-agent.js")]);
  await page.goto(host.url);
  await followUp(page).fill("make");
  await followUp(page).press("Enter");
  await expect(button(page, "Stop")).toBeVisible();
  await followUp(page).blur();
  await pressUntilShown(page, "Shift+X", page.getByText("Heard cancelled"));
});

test("an overwrite shows the lines that would be lost, as the file changes", async ({ app, page }) => {
  const file_path = join(app.home, "notes.md");
  writeFileSync(file_path, "Title\nKeep me\n");
  await asked(app, page, { file_path, content: "Title\nNew\n" }, "Write");
  await expect(app.card("a").locator(".diff")).toContainText("Keep me");
  await expect(app.card("a")).toContainText("notes.md exists, and this replaces it.");
  writeFileSync(file_path, "Title\nEdited meanwhile\n");
  await expect(app.card("a").locator(".diff")).toContainText("Edited meanwhile");
});

test("text that is typed for a question moves to the follow-up when its ask closes", async ({
  app,
  page,
}) => {
  const input = { questions: [{ question: "Which colour?", options: [{ label: "Red" }] }] };
  await app.show(user("go") + call("a", "AskUserQuestion", input));
  await expect(page.locator(".bubble")).toBeVisible();
  const { child } = hook(app, "", { tool_name: "AskUserQuestion", tool_input: input });
  await page.getByPlaceholder("Type your answer").fill("Teal");
  await page.reload();
  await expect(page.getByPlaceholder("Type your answer")).toHaveValue("Teal");
  child.kill();
  await expect(followUp(page)).toHaveValue("Teal");
});
