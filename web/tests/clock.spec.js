// A wall clock that is set back by an hour must not hold anything up.

import { hook } from "./binary.js";
import { call, expect, pauseClock, result, test, user } from "./harness.js";

const HOUR_MS = 3_600_000;

/** Shows a session whose groups are open, on a clock that the test controls. */
async function show(app, page) {
  await page.clock.install();
  await app.show(user("go"));
  await expect(page.locator(".bubble")).toBeVisible();
  await page.keyboard.press("e");
}

function setClockBack(page) {
  return page.clock.setSystemTime(Date.now() - HOUR_MS);
}

test("new controls still take input after their delay", async ({ app, page }) => {
  await show(app, page);
  app.append(call("a", "Bash", { command: "make" }));
  await expect(app.card("a")).toBeVisible();
  await pauseClock(page);
  const { decision } = hook(app, "make");
  const approve = page.getByRole("button", { name: "Approve", exact: true });
  await expect(approve).toBeDisabled();
  await page.clock.runFor(300);
  await expect(approve).toBeDisabled();

  await setClockBack(page);
  await page.clock.resume();
  await approve.click();
  expect(await decision).toEqual({ behavior: "allow" });
});

test("a running call's time keeps counting", async ({ app, page }) => {
  await show(app, page);
  app.append(call("a", "Bash", { command: "make" }));
  const time = app.card("a").locator(".time");
  await expect(time).toHaveText(/\d+s/);
  await setClockBack(page);
  await page.clock.fastForward("05:00");
  await expect(time).toHaveText(/^[5-7]m/);
});

test("the earlier steps of a running sub-agent are not revealed all over again", async ({ app, page }) => {
  await show(app, page);
  await setClockBack(page);
  const inside = { parent_tool_use_id: "t" };
  let records = call(
    "t",
    "Agent",
    { description: "Audit" },
    { timestamp: new Date(Date.now() - HOUR_MS / 2) },
  );
  for (let n = 1; n <= 200; n += 1) {
    records += call(`r${n}`, "Read", { file_path: `${n}.rs` }, inside) + result(`r${n}`, "", false, inside);
  }
  // The card is first drawn when its group opens, by which time all of its steps have arrived.
  await page.keyboard.press("e");
  app.append(records + call("last", "Bash", { command: "false" }) + result("last", "", true));
  await expect(page.getByRole("banner")).toContainText("1 failed");
  await page.keyboard.press("e");
  await expect(app.card("r200")).toBeAttached();
});
