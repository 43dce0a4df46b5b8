// The browser card, its replay, and the feed of what every agent is doing.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./binary.js";
import { call, end, expect, pauseClock, reply, result, test, untilSettled, user } from "./harness.js";

const RECORDED = readFileSync(join(ROOT, "fixtures/browser/session.jsonl"), "utf8");
const tool = (id, name, input) => call(id, `mcp__playwright__browser_${name}`, input);
const opened =
  user("Go") +
  tool("a", "navigate", { url: "http://localhost:3000/form" }) +
  result("a", '- checkbox "Accept terms" [ref=e4]');

async function watch(page, app) {
  await app.show(RECORDED);
  const card = page.locator(".browser").first();
  await expect(card.locator(".poster img")).toBeVisible();
  await untilSettled(page);
  await pauseClock(page);
  await card.locator(".poster").click();
  return card;
}

test("a live card is open and acting, folds when it settles, and equals a reloaded one", async ({
  page,
  app,
}) => {
  await app.show(opened + tool("b", "click", { target: "e4" }));
  const card = page.locator(".browser");
  await expect(card.locator(".browser-bar")).toHaveText("Editing the page2 actionslocalhost:3000/formacting");
  await expect(card.locator(".step")).toHaveText(["Openedlocalhost:3000/form", "Checking “Accept terms”…"]);
  await expect(card.locator("[data-shimmer]")).toHaveCount(1);
  app.append(
    result("b", "") + tool("c", "press_key", { key: "Enter" }) + result("c", "") + reply("Sent.") + end(),
  );
  await expect(card).toHaveText(/^Edited the page · 3 actions( · \d+s)?localhost:3000\/form$/);
  await expect(card.getByRole("img", { name: "Done" })).toBeVisible();
  await card.getByRole("button").click();
  const live = await card.innerHTML();
  await page.reload();
  await card.getByRole("button").click();
  await expect.poll(() => card.innerHTML()).toBe(live);
});

test("a reader's click pins the card open", async ({ page, app }) => {
  await app.show(opened);
  await page.locator(".browser-bar").click();
  await page.locator(".outcome").click();
  app.append(reply("Open.") + end());
  await expect(page.locator(".step")).toHaveText(["1Openedlocalhost:3000/form"]);
});

for (const surface of ["served", "exported"]) {
  test(`${surface}: a failed card has its error, and every call can be reached`, async ({ page, app }) => {
    app.write(RECORDED);
    await (surface === "served" ? app.show(RECORDED) : app.showExport());
    const [filled, failed] = [0, 1].map((index) => page.locator(".browser").nth(index));
    await expect(failed.getByRole("img", { name: "Failed" })).toBeVisible();
    await page.keyboard.press("f");
    await expect(failed.locator('.step[data-state="error"]')).toHaveText("1ClickApply coupon");
    await expect(failed.locator(".browser-error")).toContainText("Timeout");
    // Until the reader takes over, the page keeps scrolling back to the failure.
    await page.keyboard.press("Shift");
    await untilSettled(page);
    await filled.locator(".outcome").click();
    await expect(filled.locator(".step")).toHaveText([
      "1Opened127.0.0.1:18082",
      '2FilledName"Ada"',
      '3FilledEmail"ada@example.org"',
      "4FilledPassword••••••",
      '5SelectedDelivery"Express"',
      "6CheckedGift wrap",
    ]);
    await filled.getByRole("button", { name: "Show the call" }).nth(2).click();
    await expect(filled.locator(".card")).toContainText("fill('••••••')");
    await filled.getByRole("button", { name: "Reasoning" }).click();
    await expect(filled).toContainText("The name and the email are required.");
    await filled.getByRole("button", { name: "6 other calls" }).click();
    await filled.getByRole("button", { name: "Browser Snapshot" }).last().click();
    await expect(filled.locator(".folded-cards").last()).toContainText(/textbox "Password".*••••••/);
    expect(await page.content()).not.toContain("Tr0ub4dor");
  });
}

test("the poster has dots, and the replay goes through each step's phases in time", async ({ page, app }) => {
  await app.show(RECORDED);
  const dots = page.locator(".browser").first().locator(".action-dot");
  await expect(dots).toHaveCount(3);
  await expect(dots.last()).toHaveCSS("opacity", "1");
  await expect(page.locator(".browser").last().locator(".action-dot")).toHaveCount(0);
  const card = await watch(page, app);
  const screen = card.locator(".screen");
  await expect(card.locator(".browser-bar")).toContainText("replay");
  for (const [phase, position, millis] of [
    ["start", 0, 620],
    ["travel", 1, 680],
    ["dwell", 1, 620],
    ["travel", 2, 680],
    ["ripple", 2, 240],
    ["dwell", 2, 620],
    ["travel", 3, 0],
  ]) {
    await expect(screen).toHaveAttribute("data-phase", phase);
    await expect(card.locator(".position")).toHaveText(`${position}/6`);
    await expect(card.locator(".pointer")).toHaveCount(position > 1 ? 1 : 0);
    if (millis) await page.clock.runFor(millis);
  }
  await expect(card.locator(".step[aria-current]")).toContainText("Email");
  await expect(card.locator(".stage")).toHaveCSS("transition", /0.68s cubic-bezier\(0.32, 0.72, 0, 1\)/);
});

test("a replay pauses, seeks, and ends on the whole page", async ({ page, app }) => {
  const card = await watch(page, app);
  await card.getByRole("button", { name: "Pause" }).click();
  await page.clock.runFor(5000);
  await expect(card.locator(".position")).toHaveText("0/6");
  await card.getByRole("button", { name: "Gift wrap" }).click();
  await expect(card.locator(".controls")).toHaveText("CheckedGift wrap6/6");
  await expect(card.locator(".browser-bar")).toContainText("edits page");
  await page.clock.resume();
  await card.getByRole("button", { name: "Play" }).click();
  await expect(card.locator(".screen")).toHaveAttribute("data-phase", "end");
  await expect(card.getByRole("button", { name: "Play" })).toBeVisible();
  await expect(card.locator(".stage")).toHaveCSS("--zoom", "1");
});

test("with reduced motion a replay jumps from step to step", async ({ page, app }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const card = await watch(page, app);
  for (const position of [1, 2, 3]) {
    await page.clock.runFor(1300);
    await expect(card.locator(".position")).toHaveText(`${position}/6`);
    await expect(card.locator(".screen")).toHaveAttribute("data-phase", "dwell");
  }
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("the activity view has the newest segment of each session at work", async ({ page, app }) => {
  const other = join(app.home, ".claude/projects/shop/t.jsonl");
  app.write(
    user("Build", { sessionId: "t" }) + call("m", "Bash", { command: "make" }, { sessionId: "t" }),
    other,
  );
  await app.show(opened);
  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.locator("article")).toHaveText([/Go.*Opening a page/, /Build.*Running a command…/]);
  app.append(tool("b", "click", { target: "e4" }));
  await expect(page.getByRole("article", { name: "Go" })).toContainText("Checking “Accept terms”…");
  app.append(result("m", "") + end(), other);
  await expect(page.locator("article")).toHaveCount(1);
  await page.locator("article > a").click();
  await expect(page.locator("h1")).toHaveText("Go");
});
