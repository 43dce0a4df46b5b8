// Every real session in the corpus beside the checkout opens, unfolded, with no error.

import { existsSync, readFileSync } from "node:fs";
import { ROOT } from "./binary.js";
import { expect, test } from "./harness.js";

const FOLDER = `${ROOT}/../shared/corpus`;
const hasCorpus = existsSync(`${FOLDER}/expected.json`);
const index = hasCorpus ? JSON.parse(readFileSync(`${FOLDER}/expected.json`)) : {};
const files = Object.keys(index).filter((name) =>
  ["claude", "claude-stream", "codex", "pi"].includes(index[name].format),
);

// The tests below are named by the corpus. Without it this one stands for them, and is reported as skipped.
test("the corpus has sessions to open", () => {
  test.skip(!hasCorpus, "There is no corpus in ../shared.");
  expect(files.length).toBeGreaterThan(0);
});

for (const name of files) {
  test(name, async ({ app, page }) => {
    await page.setViewportSize({ width: 1000, height: 4000 });
    await page.goto((await app.start(["serve", `${FOLDER}/${name}`])).url);
    await expect(page.locator(".entry").first()).toBeAttached();
    await page.keyboard.press("e");
    const scroller = page.locator(".scroller");
    // It reads up from the end, where the page opens, until the first row has been drawn.
    do {
      await page.waitForFunction(() => !document.querySelector("[data-kind=loading]"));
      await expect(page.locator("[data-kind=gone]")).toHaveCount(0);
    } while (await scroller.evaluate(pageUp));
  });
}

async function pageUp(box) {
  const from = box.scrollTop;
  box.dispatchEvent(new WheelEvent("wheel", { deltaY: -1 }));
  box.scrollTop -= box.clientHeight;
  for (let frame = 0; frame < 3; frame += 1) await new Promise(requestAnimationFrame);
  return from > 0;
}
