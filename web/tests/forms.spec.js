// A hosted agent's forms and requests, answered from the page.

import { join } from "node:path";
import { expect, test } from "./harness.js";

const asks = (page) => page.locator(".card:has(> .ask .button)");
const button = (page, name) => asks(page).getByRole("button", { name, exact: true });
const textbox = (page) => asks(page).getByRole("textbox");

/** Hosts an agent, and has it send this request. */
async function request(app, page, method, params) {
  const host = await app.start(["run", "--", process.execPath, join(import.meta.dirname, "acp-agent.js")]);
  await page.goto(host.url);
  await page.getByPlaceholder("Send a follow-up").fill(JSON.stringify({ method, params }));
  await page.keyboard.press("Enter");
  await expect(asks(page)).toHaveCount(1);
  return host;
}

function form(app, page, properties, required = []) {
  const requestedSchema = { type: "object", properties, required };
  return request(app, page, "elicitation/create", { mode: "form", message: "Order?", requestedSchema });
}

const THREE_TEXTS = { a: { type: "string" }, b: { type: "string" }, c: { type: "string" } };

test("a reply that does not fit is explained and kept, and the answers outlast a restart", async ({
  app,
  page,
}) => {
  app.expected = /422|ERR_/;
  const count = { type: "integer", title: "Count", maximum: 9 };
  const host = await form(app, page, { count, city: { type: "string", default: "Oslo" } }, ["count"]);
  await expect(asks(page)).toContainText("Enter a whole number. It must be at most 9.");
  await expect(button(page, "Skip")).toHaveCount(0);
  await textbox(page).fill("12");
  await button(page, "Next").click();
  await expect(textbox(page)).toHaveValue("Oslo");
  await button(page, "Send").click();
  await expect(asks(page).getByRole("alert")).toHaveText("Question 1 (Count): It must be at most 9.");
  await button(page, "Previous question").click();
  await expect(textbox(page)).toHaveValue("12");
  await textbox(page).fill("2");
  await button(page, "Next").click();
  await button(page, "Send").click();
  await expect(page.getByText('Heard accept {"count":2,"city":"Oslo"}')).toBeVisible();

  host.child.kill();
  await host.ended;
  await page.goto((await app.start()).url);
  await page.getByRole("button", { name: /^Order\?\s*Answered on the page/ }).click();
  const card = page.locator(".card");
  await card.getByText("Question").click();
  await expect(card.locator(".questions")).toContainText(["Count"]);
  await expect(card.locator(".answers")).toHaveText("1: 2 • 2: Oslo");
});

for (const [fields, name, heard, verdict] of [
  [{}, "Approve", "Heard accept", "Approved on the page"],
  [{}, "Reject", "Heard decline", "Rejected on the page"],
  [THREE_TEXTS, "Reject", "Heard decline", "Rejected on the page"],
]) {
  test(`a form of ${Object.keys(fields).length} fields takes ${name}`, async ({ app, page }) => {
    await form(app, page, fields);
    await expect(asks(page)).toContainText("Order?");
    await button(page, name).click();
    await expect(page.getByText(heard)).toBeVisible();
    await expect(page.locator(".chip.verdict")).toHaveText(verdict);
  });
}

test("a double click moves by one question", async ({ app, page }) => {
  const withDefault = { type: "string", default: "x" };
  await form(app, page, { a: withDefault, b: withDefault, c: withDefault, d: withDefault });
  for (const [name, position] of [
    ["Skip", "2 of 4"],
    ["Next", "3 of 4"],
    ["Previous question", "2 of 4"],
    ["Next question", "3 of 4"],
  ]) {
    await button(page, name).dblclick();
    await expect(button(page, "Skip")).toBeEnabled();
    await expect(asks(page)).toContainText(position);
  }
});

test("Enter sends the typed text, except with Shift or in a composition", async ({ app, page }) => {
  await form(app, page, { a: { type: "string" }, b: { type: "string" } });
  await textbox(page).fill("one");
  await page.keyboard.press("Shift+Enter");
  await textbox(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(asks(page)).toContainText("1 of 2");
  await page.keyboard.press("Enter");
  await expect(asks(page)).toContainText("2 of 2");
  await page.keyboard.type("two");
  await page.keyboard.press("Enter");
  await expect(page.getByText('Heard accept {"a":"one","b":"two"}')).toBeVisible();
});

test("a request to delete shows its path and the agent's text", async ({ app, page }) => {
  const toolCall = {
    toolCallId: "c1",
    title: "Tidy up",
    kind: "delete",
    locations: [{ path: "/w/thesis.tex" }],
    content: [{ type: "content", content: { type: "text", text: "Removes it for good." } }],
  };
  const options = [{ optionId: "yes", name: "Allow", kind: "allow_once" }];
  await request(app, page, "session/request_permission", { toolCall, options });
  for (const text of ["Tidy up", "/w/thesis.tex", "Removes it for good."])
    await expect(asks(page)).toContainText(text);
});
