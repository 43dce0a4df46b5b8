// The page and Telegram, with another machine behind a real sshd.

import { execFileSync } from "node:child_process";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { binary, environmentOf, hook } from "../binary.js";
import { call, end, expect, reply, result, turns, user } from "../harness.js";
import { SETTINGS, test } from "./box.js";
import { write, writeScript } from "./sshd.js";

const ALLOW = { behavior: "allow" };
const approve = (page) => page.getByRole("button", { name: "Approve", exact: true });
const sidebar = (page) => page.getByRole("navigation", { name: "Sessions" });
const make = (id, more) => call(id, "Bash", { command: "make" }, more);

/** Shows a session of the box in which a call waits for an answer. */
async function waiting(app, box, page) {
  box.write(user("Build it") + make("a"));
  await page.goto(`${(await app.start()).url}s`);
  await expect(page.locator(".bubble")).toHaveText("Build it");
  const { decision } = hook(box, "make");
  await expect(approve(page)).toBeEnabled();
  return { decision };
}

test.beforeEach(({ app, near }) => {
  // A link to a session can be opened before its machine has sent its list.
  app.expected = /503|409/;
  near.write(user("Mend the cart") + end(), "here");
});

test("a session there is listed, followed, searched, named and answered", async ({ app, box, page }) => {
  const shop = join(box.home, "shop");
  execFileSync("git", ["init", "-q", "-b", "tax-rules", shop], {
    env: { HOME: box.home, PATH: process.env.PATH },
  });
  box.write(
    user("Build it", { cwd: shop }) + call("r", "Bash", { command: "ls" }) + result("r", "needle.txt"),
  );
  const server = await app.start();
  await page.goto(server.printedUrl);
  await expect(sidebar(page)).toContainText("box:~/shop");
  await expect(sidebar(page)).toContainText("tax-rules");
  await expect(sidebar(page)).toContainText("Mend the cart");

  box.append(make("a"));
  const { decision } = hook(box, "make");
  await expect(page.locator(".digest-item").first()).toContainText("Allow Bash?");
  await page.locator(".digest-item").first().click();
  await approve(page).click();
  expect(await decision).toEqual(ALLOW);
  box.append(result("a", "built") + reply("It [builds](https://example.com/).") + end());
  await expect(page.getByRole("link", { name: "builds" })).toBeVisible();
  await expect(page.getByText("On box:")).toBeVisible();

  const headers = { authorization: `Bearer ${server.url.match(/token=(\w+)/)[1]}` };
  const rename = { kind: "rename_session", session: "s", name: "Taxes" };
  await page.request.post(new URL("/api/sidebar", server.url).href, { headers, data: rename });
  await expect(page.getByRole("heading", { name: "Taxes" })).toBeVisible();

  await page.getByRole("button", { name: "Search" }).first().click();
  await page.getByRole("combobox", { name: "Search" }).fill("needle");
  await page.getByRole("option").click();
  await expect(app.card("r")).toContainText("needle.txt");
});

test("an ask is withdrawn while the link is down, and comes back with what was missed", async ({
  app,
  box,
  near,
  page,
}) => {
  const told = write(join(app.home, "told"), "");
  near.settings(
    `${SETTINGS}notify = ["${writeScript(`${told}.sh`, `echo "$TOOLTRAIL_EVENT $TOOLTRAIL_SESSION" >>'${told}'`)}"]\n`,
  );
  const events = () => readFileSync(told, "utf8").match(/\w+(?= s\n)/g);
  const { decision } = await waiting(app, box, page);
  await expect.poll(events).toEqual(["needs_you"]);
  box.wire.goDown();
  await expect(approve(page)).toHaveCount(0);
  await expect(sidebar(page)).toContainText("box is offline");
  await expect(sidebar(page)).toContainText("Build it");
  await expect(sidebar(page)).not.toContainText("Needs you");
  box.append(reply("Meanwhile."));
  box.wire.isDown = false;
  await expect(page.getByText("Meanwhile.")).toBeVisible();
  await approve(page).click();
  expect(await decision).toEqual(ALLOW);
  await expect(page.getByText("box is offline")).toHaveCount(0);
  box.append(result("a", "built") + reply("Built.") + end());
  await expect.poll(events).toEqual(["needs_you", "finished"]);
});

test("an answer that was applied as the link broke is reported as applied", async ({ app, box, page }) => {
  const { decision } = await waiting(app, box, page);
  await page.getByLabel("More options").click();
  await page.getByRole("button", { name: "Reject with a reason…" }).click();
  await page.getByPlaceholder("Tell the agent what to do instead").fill("Use ninja.");
  box.wire.loses.toNear = true;
  const response = page.waitForResponse(/answer/);
  await page.getByRole("button", { name: "Send", exact: true }).click();
  expect((await decision).message).toContain("Use ninja.");
  box.wire.cut();
  expect((await response).ok()).toBe(true);
});

test("an answer that was lost as the link broke is applied over the next link", async ({
  app,
  box,
  page,
}) => {
  const { decision } = await waiting(app, box, page);
  box.wire.loses.toFar = true;
  const response = page.waitForResponse(/answer/);
  await Promise.all([page.waitForRequest(/answer/), approve(page).click()]);
  // Nothing but the answer and pings is sent now, and it takes several pings to make so many bytes.
  const lostWithAnswer = box.wire.lostBytesToFar + 150;
  await expect.poll(() => box.wire.lostBytesToFar, { intervals: [10] }).toBeGreaterThan(lostWithAnswer);
  box.wire.cut();
  expect((await response).ok()).toBe(true);
  expect(await decision).toEqual(ALLOW);
});

test("an answer whose outcome cannot be learnt is never said to have failed", async ({ app, box, page }) => {
  const { decision } = await waiting(app, box, page);
  box.wire.loses.toNear = true;
  const response = page.waitForResponse(/answer/, { timeout: 60_000 });
  await approve(page).click();
  expect(await decision).toEqual(ALLOW);
  box.wire.goDown();
  expect(await (await response).text()).toMatch(/may still/);
});

for (const minutes of [10, -10]) {
  test(`with a clock ${minutes} minutes apart, times are right and asks are answered`, async ({
    app,
    box,
    near,
    page,
  }) => {
    const offset = `${minutes > 0 ? "+" : ""}${minutes}m`;
    const faked = `FAKETIME_DONT_FAKE_MONOTONIC=1 NO_FAKE_STAT=1 exec faketime -f ${offset} '${binary()}' "$@"`;
    writeScript(box.program, faked);
    const timestamp = new Date(Date.now() + minutes * 60_000);
    utimesSync(box.write(user("Build it", { timestamp }) + make("a", { timestamp })), timestamp, timestamp);
    const listed = (await near.json("list")).sessions.find((session) => session.id === "s");
    expect(listed.status).toBe("running");
    expect(Math.abs(Date.now() - new Date(listed.updated))).toBeLessThan(120_000);
    expect((await near.run("doctor")).stdout).toContain(
      `its clock is 10 minutes ${minutes > 0 ? "ahead" : "behind"}`,
    );

    await page.goto(`${(await app.start()).url}s`);
    await expect(page.locator(".bubble")).toHaveText("Build it");
    const { decision } = hook(box, "make");
    await expect(app.card("a")).toContainText(/make\d+s/);
    await approve(page).click();
    expect(await decision).toEqual(ALLOW);
  });
}

test("a tooltrail with other views is followed and answered through a copy", async ({
  app,
  box,
  near,
  page,
}) => {
  const otherViews = `{ IFS= read -r line; echo "$line" | sed 's/"views_version":"/&other/'; exec cat; }`;
  writeScript(box.program, `'${binary()}' "$@" | ${otherViews}`);
  const { decision } = await waiting(app, box, page);
  await approve(page).click();
  expect(await decision).toEqual(ALLOW);
  box.append(result("a", "built") + end() + turns(40));
  await expect(page.getByText("Reply 40.")).toBeVisible();
  box.write(user("Rewritten") + end());
  await expect(page.locator(".bubble")).toHaveText(["Rewritten"]);
  expect((await near.run("doctor")).stdout).toContain("another build");
});

test("Telegram withdraws an ask with the link, asks again, and answers it", async ({ app, box, bot }) => {
  box.write(user("Build it") + make("a"));
  await bot.pair();
  bot.run(["telegram"], environmentOf(app.home));
  const list = await bot.lists("Build it");
  bot.press(list, "box:shop · Build it");
  await bot.sees("Following");
  const { decision } = hook(box, "make");
  const withButtons = () =>
    bot.messages.filter((message) => message.buttons.some(({ text }) => /Approve/.test(text)));
  await expect.poll(withButtons).toHaveLength(1);
  box.wire.goDown();
  await bot.sees("box is offline. If this still waits");
  expect(withButtons()).toHaveLength(0);
  box.wire.isDown = false;
  await expect.poll(withButtons).toHaveLength(1);
  bot.press(withButtons()[0], "Approve");
  expect(await decision).toEqual(ALLOW);
});

test("the total of a slow machine's usage does not come and go", async ({ app, box, page }) => {
  const usage = { input_tokens: 1000, output_tokens: 0 };
  box.write(
    user("Go") + reply("", { message: { id: "m", model: "claude-sonnet-4-5", content: "Done.", usage } }),
  );
  box.wire.delay = 300;
  const server = await app.start();
  const headers = { authorization: `Bearer ${server.url.match(/token=(\w+)/)[1]}` };
  const summary = async () =>
    (await (await page.request.get(new URL("/api/usage", server.url).href, { headers })).json()).summary;
  await expect.poll(summary).toContain("1.0k");
  for (let round = 0; round < 3; round++) expect(await summary()).toContain("1.0k");
});
