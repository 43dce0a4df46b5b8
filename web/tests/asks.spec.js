import { call, expect, test, user } from "./harness.js";

const press = (card, name) => card.getByRole("button", { name, exact: true }).click();

test("the first choice is final, and locks the card on every page", async ({ app, page, context }) => {
  await app.gallery();
  const other = await context.newPage();
  await other.goto(`${page.url().split("#")[0]}#call=ask`);
  const elsewhere = other.locator('.card[data-link$="call=ask"]');
  await expect(elsewhere).toContainText("Waiting for you");
  await press(app.card("ask"), "Approve");
  await expect(
    app.card("ask").getByRole("button", { name: "Reject", exact: true, disabled: false }),
  ).toHaveCount(0);
  for (const card of [app.card("ask"), elsewhere]) await expect(card).toContainText("Starting…Approved");
});

test("a rejection can carry a reason, and the agent names the buttons", async ({ app }) => {
  await app.gallery();
  await expect(app.card("ask-edit").locator(".button")).toHaveText(["Keep", "Apply"]);
  await app.card("ask").getByLabel("More options").click();
  await expect(app.card("ask").getByRole("button", { name: "Always allow git push" })).toBeVisible();
  await press(app.card("ask"), "Reject with a reason…");
  await app.card("ask").getByRole("textbox").fill("Wrong branch");
  await press(app.card("ask"), "Send");
  await expect(app.card("ask")).toContainText("Rejected on the page");
});

test("an answer that fails unlocks the controls, and hidden characters are shown", async ({ app }) => {
  app.expected = /409/;
  await app.gallery();
  await expect(app.card("unreachable")).toContainText("safe<U+202E><U+200B>");
  await press(app.card("unreachable"), "Approve");
  await expect(app.card("unreachable").getByRole("alert")).toHaveText("The agent could not be reached.");
  await expect(app.card("unreachable").getByRole("button", { name: "Approve" })).toBeEnabled();
});

test("a plan can be read, refined or executed", async ({ app, page }) => {
  await app.gallery();
  const plan = app.card("ask-plan");
  await press(plan, "Read detailed plan");
  await expect(plan.getByRole("button", { name: "Hide detailed plan" })).toBeVisible();
  await press(plan, "Refine");
  await plan.getByPlaceholder("Describe what should change in the plan").fill("Skip step 2");
  await press(plan, "Cancel");
  await press(plan, "Refine");
  await expect(plan.getByRole("textbox")).toHaveValue("");
  await expect(plan.getByRole("button", { name: "Submit refinement" })).toBeDisabled();
  await press(plan, "Cancel");
  const held = [];
  await page.route(/answer/, (route) => held.push(route));
  await press(plan, "Execute");
  await expect(plan.getByRole("button", { name: "Executing…" })).toBeDisabled();
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await expect(plan.locator(".plan-title")).toContainText("Approved");
});

test("questions keep their answers, and show them afterwards", async ({ app }) => {
  await app.gallery();
  const card = app.card("ask-question");
  await expect(card.getByRole("button", { name: "Next", exact: true })).toBeDisabled();
  await card.getByRole("button", { name: "Euro" }).click();
  await press(card, "Next");
  await expect(card).toContainText("2 of 2");
  for (const name of ["Receipt", "Cart"]) await card.getByRole("button", { name }).click();
  await card.getByRole("textbox").fill("not in mail");
  await press(card, "Previous question");
  await expect(card.getByRole("button", { name: "Euro" })).toHaveAttribute("aria-pressed", "true");
  await press(card, "Skip");
  await press(card, "Send");
  await expect(card).toContainText("1: Skipped • 2: Cart, Receipt (not in mail)");
});

test("an observed ask stays in view when its group is folded, without controls", async ({ app, page }) => {
  await app.show(
    user("go") + call("q", "AskUserQuestion", { questions: [{ question: "Which?", options: ["This"] }] }),
  );
  await expect(page.getByRole("button", { name: "Waiting for your answer" })).toHaveAttribute(
    "aria-expanded",
    "false",
  );
  await expect(app.card("q")).toContainText("Waiting for you");
  await expect(app.card("q").locator(".button")).toHaveCount(0);
});
