// The server answers 410 when the page asks for something that needs a transcript which has been deleted.

import { expect, reply, test, turns } from "./harness.js";

const SENTENCE = "This session's transcript has been deleted.";

test.beforeEach(async ({ app, page }) => {
  app.expected = /410/;
  await app.show(turns(3));
  await expect(page.getByText("Reply 3.")).toBeVisible();
  await group(page, 1).click();
  await app.card("c1").getByRole("button").click();
  await expect(app.card("c1")).toContainText("output-1.");
});

function group(page, number) {
  return page.getByRole("button", { name: "Ran a command" }).nth(number - 1);
}

/** Makes the route answer 410. Returns a list to which the body of each request is added. */
async function answerGone(page, url) {
  const bodies = [];
  await page.route(url, (route) => {
    bodies.push(route.request().postDataJSON());
    return route.fulfill({ status: 410, body: SENTENCE });
  });
  return bodies;
}

test("the page says so once, keeps what it has, and asks again only after an update", async ({
  app,
  page,
}) => {
  const requests = await answerGone(page, /\/parts\?/);
  await group(page, 2).click();
  await expect(page.getByRole("alert")).toHaveText([SENTENCE]);
  const [secondCard] = requests[0];

  // Closing and opening the group draws its card again, which would ask for it again.
  await group(page, 2).click();
  await group(page, 2).click();
  await group(page, 3).click();
  await expect.poll(() => requests.length).toBe(2);
  expect(requests[1]).not.toContain(secondCard);
  await expect(page.getByText(SENTENCE)).toHaveCount(1);
  await expect(app.card("c1")).toContainText("output-1.");

  app.append(reply("Still gone."));
  await expect.poll(() => requests.slice(2).flat()).toContain(secondCard);
  await expect(page.getByRole("alert")).toHaveText([SENTENCE]);

  await page.unrouteAll({ behavior: "wait" });
  app.append(reply("It is back."));
  await expect(app.card("c2")).toBeVisible();
  await expect(app.card("c3")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the changes do not go on loading", async ({ page }) => {
  await answerGone(page, /\/parts\?/);
  await page.keyboard.press("c");
  await expect(page.getByRole("alert")).toHaveText(SENTENCE);
  await expect(page.getByRole("region", { name: "Changes" })).toBeEmpty();
});

test("an export says so in the same place", async ({ page }) => {
  await answerGone(page, /\/export\?/);
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("button", { name: "Web page (.html)" }).click();
  await expect(page.getByRole("alert")).toHaveText(SENTENCE);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await page.locator(".toast").textContent()).toBe("");
});

test("copying an output does not blame the clipboard", async ({ app, page }) => {
  await answerGone(page, /\/parts\?/);
  await app.card("c1").locator(".head").hover();
  await app.card("c1").getByRole("button", { name: "Copy output" }).click();
  await expect(page.getByRole("alert")).toHaveText(SENTENCE);
  expect(await page.locator(".toast").textContent()).toBe("");
});
