// Finding one's way in a long session. An export must behave as the live page does.

import { call, end, expect, reply, result, test, turns, user } from "./harness.js";

const edit = (id, from, to) =>
  call(id, "Edit", { file_path: "/shop/src/a.rs", old_string: from, new_string: to }) + result(id, "");
const inside = { parent_tool_use_id: "t" };
const nested =
  call("t", "Agent", {}) +
  call("k", "Bash", { command: "ls" }, inside) +
  result("k", `${"filler\n".repeat(80)}NEEDLE 针`, false, inside) +
  result("t", "");
const LONG = `${user("First")}${edit("e1", "one", "two")}${nested}${reply("A needle.")}${end()}${turns(400, [5, 200])}${user("Last")}${edit("e2", "two", "three")}${reply("The end.")}${end()}`;

const WAYS = {
  served: (app, fragment) => app.show(LONG, fragment && `&${fragment}`),
  exported: (app, fragment) => {
    app.write(LONG);
    return app.showExport(app.file, `#${fragment}`);
  },
};

for (const [way, open] of Object.entries(WAYS)) {
  const ready = async (app, page, fragment = "") => {
    await open(app, fragment);
    await expect(page.locator(".entry:not([data-kind=loading])").first()).toBeAttached();
  };

  test(`${way}: few rows are drawn, and keys move by line, turn and failure`, async ({ app, page }) => {
    await ready(app, page);
    const press = async (key, locator) => {
      await page.keyboard.press(key);
      await expect(locator).toBeInViewport();
    };
    await press("G", page.getByText("The end."));
    expect(await page.locator(".entry").count()).toBeLessThan(80);
    await press("g", page.getByText("A needle."));
    await expect(page.locator(".bubble").first()).toBeFocused();
    await page.keyboard.press("j");
    await press("Enter", app.card("e1"));
    await press("f", page.getByText("output-5."));
    await press("f", page.getByText("output-200."));
    await press("F", page.getByText("output-5."));
    await page.keyboard.press("n");
    await expect(page).toHaveURL(/turn=7$/);
    await page.keyboard.press("p");
    await expect(page).toHaveURL(/turn=6$/);
    await press("e", app.card("c6"));
  });

  test(`${way}: find looks inside what is folded, clipped and not loaded`, async ({ app, page }) => {
    await ready(app, page);
    await page.keyboard.press("Control+f");
    await page.getByRole("textbox").fill("needle 针");
    await expect(page.getByRole("search")).toContainText("1 of 1");
    const marked = () =>
      page.evaluate(() =>
        [...(CSS.highlights.get("found") ?? [])]
          .filter(
            (range) =>
              range.getBoundingClientRect().top > 60 && range.getBoundingClientRect().bottom < innerHeight,
          )
          .map(String),
      );
    await expect.poll(marked).toEqual(["NEEDLE 针"]);
    await page.getByRole("textbox").fill("needle");
    await expect(page.getByRole("search")).toContainText("1 of 2");
    await page.keyboard.press("Enter");
    await expect(page.getByText("A needle.")).toBeInViewport();
    await page.getByRole("textbox").fill("starts_open");
    await expect(page.getByRole("search")).toContainText("No matches");
    await page.keyboard.press("Escape");
    await expect(page.getByRole("search")).toHaveCount(0);
  });

  test(`${way}: links lead to a call or a turn, and back and forward work`, async ({ app, page }) => {
    await ready(app, page, "call=k");
    await expect(app.card("k")).toBeInViewport();
    const map = page.getByRole("slider");
    const box = await map.boundingBox();
    await page.mouse.move(box.x + 10, box.y + box.height / 2);
    const number = Number(await map.getAttribute("aria-valuenow"));
    await expect(page.locator(".preview")).toContainText(`Prompt ${number - 1}.Ran a command`);
    await expect(map.locator("[data-tone=failed]")).toHaveCount(2);
    await page.mouse.down();
    await page.mouse.up();
    await expect(page.getByText(`Reply ${number - 1}.`)).toBeInViewport();
    await page.goBack();
    await expect(app.card("k")).toBeInViewport();
    await page.goForward();
    await expect(page.getByText(`Reply ${number - 1}.`)).toBeInViewport();
  });

  test(`${way}: changes are by file, and each links to its call`, async ({ app, page }) => {
    await ready(app, page);
    await page.keyboard.press("c");
    const changes = page.getByRole("region", { name: "Changes" });
    await expect(changes.getByRole("button", { name: "src/a.rs +2 −2" })).toBeVisible();
    await expect(changes).toContainText("three");
    await changes.getByRole("link", { name: "Turn 402" }).click();
    await expect(app.card("e2")).toBeInViewport();
    await page.goBack();
    await expect(changes).toBeVisible();
  });
}

test("? lists the keys, and those for the header work", async ({ app, page }) => {
  await app.show(turns(2));
  await expect(page.getByRole("banner")).toContainText("Claude Code · m · shop");
  const dialog = page.getByRole("dialog");
  for (const [key, text] of [
    ["?", "Next or previous failure"],
    ["i", "cd /shop && claude --resume s"],
    ["x", "Mask secrets"],
  ]) {
    await page.keyboard.press(key);
    await expect(dialog).toContainText(text);
    await page.keyboard.press("Escape");
    await expect(page.locator("dialog")).toHaveCount(0);
  }
  await page.keyboard.press("r");
  await expect.poll(app.clipboard).toBe("cd /shop && claude --resume s");
  await page.locator(".bubble").last().focus();
  await page.keyboard.press("y");
  await expect.poll(app.clipboard).toMatch(/\/#session=s&turn=2$/);
  await page.keyboard.press("s");
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await page.keyboard.press("t");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 23, 22)");
  await page.keyboard.press("l");
  await expect(page.getByText("运行了 1 条命令")).toHaveCount(2);
  await expect(page.getByRole("button", { name: "导出" })).toBeVisible();
});

test("a group of thousands of calls draws few of them, and any can be reached", async ({ app, page }) => {
  const calls = Array.from(
    { length: 3000 },
    (_, n) => call(`c${n}`, "Bash", { command: `make ${n}` }) + result(`c${n}`, ""),
  );
  await app.show(user("go") + calls.join("") + reply("Done.") + end(), "&call=c1500");
  await expect(app.card("c1500")).toBeInViewport();
  await page.mouse.move(700, 400);
  await page.mouse.wheel(0, 28 * 300);
  await expect(app.card("c1805")).toBeInViewport();
  expect(await page.locator(".card").count()).toBeLessThan(400);
});
