// Whether the work holds up: notes on summary lines, the end of a turn, the verdict's chip and a failed check's card.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import AxeBuilder from "@axe-core/playwright";
import { binary, hook } from "./binary.js";
import { call, end, expect, reply, result, test, user } from "./harness.js";

const FAILED_LOG = [
  "top of the log",
  ...Array.from({ length: 60 }, (_, index) => `tests/test_${index}.py .`),
  "=================================== FAILURES ===================================",
  "________________________________ test_discount _________________________________",
  "E       assert 990 == 900",
  "=========================== short test summary info ============================",
  "FAILED tests/test_cart.py::test_discount - assert 990 == 900",
  "========================= 1 failed, 40 passed in 0.31s =========================",
].join("\n");
const PASSED_LOG = "============================== 41 passed in 0.29s ==============================";

const run = (id, command, output, more) =>
  call(id, "Bash", { command }, more) + result(id, output, false, more);
/** The pipe hides the exit code, so the agent records a success. */
const failingRun = (id, more) => run(id, "pytest 2>&1 | tail -100", FAILED_LOG, more);
const passingRun = (id) => run(id, "pytest", PASSED_LOG);
const edit = (id, more) =>
  call(id, "Edit", { file_path: "/shop/cart.py", old_string: "a", new_string: "b" }, more) +
  result(id, "", false, more);
const commit = (id) => run(id, "git commit --no-verify -am 'Fix discount'", "[main 077a6a4] Fix discount");
const turn = (...work) =>
  user("Fix the discount.") + work.map((step) => step()).join("") + reply("All tests pass.") + end();

const failedTurn = () =>
  turn(
    () => edit("edit"),
    () => failingRun("red"),
  );
const staleTurn = () =>
  turn(
    () => passingRun("green"),
    () => edit("edit"),
    () => commit("commit"),
  );

const headerChip = (page) => page.locator("header .work-verdict");
const turnReview = (page) => page.locator(".turn-review");

test("a failed check is a failure, though its call succeeded", async ({ app, page }) => {
  await app.show(user("Hello") + reply("Hi.") + end() + failedTurn());
  await expect(page.locator(".note")).toHaveText("· 1 test failed");
  await expect(headerChip(page)).toHaveText("Checks failed");
  await expect(page.locator(".sidebar").getByRole("img", { name: "Checks failed" })).toBeVisible();
  await expect(page.locator(".ticks i").last()).toHaveAttribute("data-tone", "failed");
  await page.keyboard.press("f");
  await expect(app.card("red")).toHaveAttribute("data-state", "error");
  await expect(app.card("red").locator(".status")).toHaveText("1 of 41 tests failed");
});

test("a failed check's card opens on its failing tests, and its log is one click away", async ({ app }) => {
  await app.show(failedTurn(), "&call=red");
  const card = app.card("red");
  await expect(card.getByRole("list", { name: "Failing tests" })).toHaveText(
    "tests/test_cart.py::test_discount",
  );
  await expect(card).toContainText("assert 990 == 900");
  await expect(card).not.toContainText("top of the log");
  await card.getByRole("button", { name: "Show the whole output" }).click();
  await expect(card).toContainText("top of the log");
});

test("a turn ends with its checks, commits and flags, and each leads to its call", async ({ app, page }) => {
  await app.show(staleTurn());
  await expect(turnReview(page).locator("dt")).toHaveText(["Checks", "Git", "Look at"]);
  await expect(turnReview(page).locator("p")).toContainText([
    "pytest: passed (41 tests)",
    "cart.py changed after the last run",
    "077a6a4 Fix discount, not pushed",
  ]);
  const link = turnReview(page).getByRole("link", { name: "077a6a4" });
  await link.click();
  await expect(app.card("commit")).toHaveAttribute("data-open", "true");
  // The address already names the call, and the link must still lead there.
  await page.getByRole("button", { name: /committed 077a6a4/ }).click();
  await link.click();
  await expect(app.card("commit")).toBeVisible();
});

test("a fact leads into the sub-agent whose call shows it", async ({ app, page }) => {
  const delegate = () =>
    call("agent", "Agent", { description: "Test" }) +
    failingRun("inner", { parent_tool_use_id: "agent" }) +
    result("agent", "Fine.");
  await app.show(turn(() => edit("edit"), delegate));
  await turnReview(page).getByRole("link", { name: "failed", exact: true }).click();
  await expect(app.card("inner").getByRole("list", { name: "Failing tests" })).toBeVisible();
});

test("the header's chip opens the session's review, which follows the session", async ({ app, page }) => {
  await app.show(failedTurn());
  await headerChip(page).click();
  const review = page.getByRole("dialog", { name: "Review" });
  await expect(review.locator("dt")).toHaveText(["Checks", "Changed"]);
  app.append(
    turn(
      () => edit("mend"),
      () => passingRun("green"),
    ),
  );
  await expect(review).toContainText("pytest: failed, passed (41 tests)");
  await expect(headerChip(page)).toHaveText("Checks passed");
  await expect(page.getByRole("button", { name: /a follow-up/ })).toHaveCount(0);
  await review.getByRole("link", { name: "failed", exact: true }).click();
  await expect(review).toHaveCount(0);
  await expect(app.card("red")).toBeVisible();
});

test("a session with no changes and no checks has no chip, and says so when asked", async ({ app, page }) => {
  await app.show(turn());
  await expect(page.getByText("All tests pass.")).toBeVisible();
  await expect(page.locator(".work-verdict, .turn-review")).toHaveCount(0);
  await page.keyboard.press("v");
  await expect(page.getByRole("dialog")).toContainText("has changed no files and run no checks");
});

test("the follow-up is copied if the agent takes no prompt", async ({ app, page }) => {
  await app.show(failedTurn());
  await page.getByRole("button", { name: "Copy a follow-up" }).click();
  await expect.poll(app.clipboard).toContain("- tests/test_cart.py::test_discount");
});

test("the follow-up joins the user's draft, and goes only when they send it", async ({ app, page }) => {
  await app.show(staleTurn());
  await expect(turnReview(page)).toBeVisible();
  const { child } = hook(app, "", { hook_event_name: "Stop" });
  const [received, ended] = [text(child.stderr), once(child, "exit")];
  const box = page.getByPlaceholder("Send a follow-up");
  await box.fill("Not yet.");
  await headerChip(page).click();
  await page.getByRole("dialog").getByRole("button", { name: "Draft a follow-up" }).click();
  await expect(box).toBeFocused();
  await expect(box).toHaveValue(/^Not yet\.\n\n`pytest` has not been run/);
  await box.fill("My own words.");
  await page.keyboard.press("Enter");
  await ended;
  expect(await received).toBe("My own words.");
});

test("two sessions at work that changed one file name each other", async ({ app, page }) => {
  for (const name of ["Tax", "Coupons"]) {
    const own = { sessionId: name };
    app.write(
      user(name, own) + edit(`edit-${name}`, own),
      join(app.home, `.claude/projects/shop/${name}.jsonl`),
    );
  }
  await page.goto((await app.start()).url);
  for (const name of ["Tax", "Coupons"]) {
    await expect(page.locator(".sidebar").getByText(`cart.py also changed by “${name}”`)).toBeVisible();
  }
  await page.locator(".sidebar").getByRole("link", { name: "Running Tax" }).click();
  await page.keyboard.press("s");
  await expect(page.locator("footer .overlap")).toHaveText("cart.py also changed by “Coupons”");
});

test("an HTML export has the review and its links", async ({ app, page }) => {
  app.write(failedTurn());
  await app.showExport();
  await expect(turnReview(page)).toContainText("pytest: failed (1 of 41)");
  await headerChip(page).click();
  await page.getByRole("dialog").getByRole("link", { name: "failed", exact: true }).click();
  await app.card("red").getByRole("button", { name: "Show the whole output" }).click();
  await expect(app.card("red")).toContainText("top of the log");
});

test("a Markdown export has the verdict, the notes and each turn's lines", ({ app }) => {
  app.write(failedTurn());
  execFileSync(binary(), ["export", app.file, "-o", "out.md"], { env: { HOME: app.home }, cwd: app.home });
  const markdown = readFileSync(join(app.home, "out.md"), "utf8");
  const checks = "- **Checks** `pytest`: **failed** (1 of 41)\n";
  expect(markdown).toContain(`**Checks failed**\n\n${checks}- **Changed** \`cart.py\``);
  expect(markdown).toContain("* · **1 test failed**");
  expect(markdown).toContain(`</details>\n\n${checks}`);
});

test("the review is in Chinese too", async ({ app, page }) => {
  await app.show(failedTurn());
  await expect(headerChip(page)).toBeVisible();
  await page.keyboard.press("l");
  await expect(headerChip(page)).toHaveText("检查失败");
  await expect(page.locator(".note")).toHaveText("· 1 个测试失败");
  await expect(page.getByRole("button", { name: "复制后续提示" })).toBeVisible();
});

test("on a phone the notes and the chip are whole", async ({ app, page }) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await app.show(staleTurn());
  await expect(page.locator(".note")).toHaveText(["· 41 tests passed (stale)", "· committed 077a6a4"]);
  for (const part of [...(await page.locator(".note").all()), headerChip(page), turnReview(page)]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`${colorScheme}: axe finds nothing in the review`, async ({ app, page }) => {
    const violations = async () => (await new AxeBuilder({ page }).analyze()).violations;
    await page.emulateMedia({ colorScheme });
    await app.show(staleTurn());
    await expect(turnReview(page)).toBeVisible();
    expect(await violations()).toEqual([]);
    await page.keyboard.press("v");
    await expect(page.getByRole("dialog")).toContainText("cart.py");
    expect(await violations()).toEqual([]);
  });
}
