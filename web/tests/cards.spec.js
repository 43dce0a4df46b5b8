import { call, end, expect, reply, result, test, user } from "./harness.js";

test("the gallery has each card in each state", async ({ app }) => {
  await app.gallery();
  const expected = {
    command: ["Run the cart tests", "2s", "npm test -- cart", "adds the lines"],
    "command-failed": ["Ran command: cat, sort, node", "exit 1", "expected 84.15"],
    "command-cancelled": ["Canceled", "Keep my local files."],
    "command-interrupted": ["Bash interrupted"],
    "shell-output": ["Command output", "ready on port 3000"],
    "check-failed": ["1 of 41 tests failed", "tests/test_tax.py::test_reduced_rate", "assert 139 == 140"],
    cell: ["Ran cell", "In [1]:", "python", "71.54"],
    "cell-failed": ["Cell failed · kernel restarted", "In [2]:", "shell", "CalledProcessError"],
    edit: ["Edited cart.ts", "+2 −3"],
    patch: ["Edited README.md, deleted round.ts", "src/round.ts"],
    "edit-failed": ["Failed to edit receipt.ts", "String to replace not found"],
    read: ["Read", "cart.ts", "export function total"],
    grep: ["Found 2 results", "Searched for “roundTo”", "src/money.ts:3"],
    web: ["Rounding half to even", "docs.example"],
    fetch: ["Fetched", "docs.example"],
    mcp: ["Listed Issues", "query: rounding, limit: 5", '"title": "A cent off"'],
    fallback: ["extract_tables", "2 tables"],
    agent: [
      "Agent completed",
      "4 files and 1 search",
      "1m 5s",
      "Grepped 2 files",
      "Checkout and the receipt",
    ],
    "agent-failed": ["Task failed", "ran out of context"],
    plan: ["rounding.md", "Round once, at the end", "Approved"],
    question: ["Which currency", "1: Euro • 2: Skipped"],
    running: ["Running command: npm", "opens the cart"],
    "running-mcp": ["Creating Issue"],
    streaming: ["Generating…"],
  };
  for (const [id, texts] of Object.entries(expected)) {
    for (const text of texts) await expect(app.card(id)).toContainText(text);
  }
  await expect(app.card("command").locator(".s-ansi-2").first()).toHaveText("✓");
  await expect(app.card("edit").locator(".s-keyword").first()).toHaveText("export");
  await expect(app.card("edit").locator(".diff > div").last().locator(".gutter")).toHaveAttribute(
    "data-new",
    "21",
  );
  await expect(app.card("patch").locator(".s-mark")).toHaveText(["by line", "once"]);
  await expect(app.card("todo").getByText("Find the drift").locator("..")).toHaveCSS(
    "text-decoration-line",
    "line-through",
  );
  await expect(app.card("image").getByRole("img", { name: "240x112" })).toHaveJSProperty("naturalWidth", 240);
});

test("a reply is Markdown, and its code can be copied", async ({ app, page }) => {
  await app.gallery();
  await expect(page.getByRole("cell", { name: "196.35" })).toHaveCSS("text-align", "right");
  await expect(page.locator(".thought strong")).toHaveText("rounding");
  await page.locator(".code-block").getByRole("button").click();
  await expect.poll(app.clipboard).toBe("const due = roundTo(gross * 0.85, 2); // once");
});

test("an unfolded group opens its diffs and failures, and what is clipped opens in full", async ({
  app,
  page,
}) => {
  const log = Array.from({ length: 20_000 }, (_, n) => `line ${n}`).join("\n");
  const write =
    call("w", "Write", { file_path: "/shop/a.txt", content: `${"a\n".repeat(60)}the end\n` }) +
    result("w", "");
  const runs =
    call("ok", "Bash", { command: "make" }) +
    result("ok", log) +
    call("bad", "Bash", { command: "make test" }) +
    result("bad", "no", true);
  await app.show(user("go") + write + runs + reply("done") + end());
  const row = page.getByRole("button", {
    name: "Created a.txt, ran 2 commands · tests failed · build passed +61 −0",
  });
  expect((await row.boundingBox()).height).toBe(28);
  await row.click();
  for (const [id, open] of Object.entries({ w: "true", ok: "false", bad: "true" }))
    await expect(app.card(id)).toHaveAttribute("data-open", open);

  await page.getByRole("button", { name: "1 file changed" }).click();
  await expect(page.getByRole("link", { name: "Go to the call" })).toBeVisible();
  await app.card("w").getByRole("button", { name: "Show more" }).click();
  await expect(app.card("w")).toContainText("the end");
  await app.card("ok").getByRole("button").click();
  await expect(app.card("ok").locator(".clip").last()).toHaveCSS("height", "80px");
  await app.card("ok").locator(".head").hover();
  await app.card("ok").getByRole("button", { name: "Copy output" }).click();
  await expect.poll(app.clipboard).toBe(log);
  await app.card("ok").getByRole("button", { name: "Show more" }).click();
  await app.card("ok").getByRole("button", { name: "Load more" }).click();
  await expect(app.card("ok")).toContainText("line 15000");
});

test("a running sub-agent shows its rows one by one, and closes when it ends", async ({ app, page }) => {
  await app.show(user("go"));
  await expect(page.getByText("go", { exact: true }).last()).toBeVisible();
  await page.keyboard.press("e");
  const inside = { parent_tool_use_id: "t" };
  const reads = [1, 2, 3, 4, 5, 6, 7].map(
    (n) => call(`r${n}`, "Read", { file_path: `${n}.rs` }, inside) + result(`r${n}`, "", false, inside),
  );
  await page.evaluate(() => {
    window.counts = new Set();
    const note = () => {
      const rows = document.querySelectorAll(".steps .card").length;
      if (rows > 0) window.counts.add(`${rows}: ${document.querySelector(".subtitle").textContent}`);
    };
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
  });
  // It starts in the future, so that none of its rows is overdue on a slow machine.
  app.append(
    call("t", "Agent", { description: "Audit" }, { timestamp: new Date(Date.now() + 600_000) }) +
      reads.join(""),
  );
  await expect
    .poll(() => page.evaluate(() => [...window.counts]))
    .toEqual(["1: 1 file", ...[2, 3, 4, 5, 6, 7].map((n) => `${n}: ${n} files`)]);
  const rows = app.card("t").locator(".steps .card");
  await expect(rows.getByRole("img", { name: "Running" })).toHaveCount(1);
  await expect(rows.last().getByRole("img", { name: "Running" })).toBeVisible();
  await expect(rows.locator(".title")).toHaveText([...Array(6).fill("Read"), "Reading"]);
  await expect(app.card("t").locator(".steps")).toHaveCSS("height", "140px");
  app.append(result("t", "Fine"));
  await expect(app.card("t")).toHaveAttribute("data-open", "false");
  await expect(app.card("t")).toContainText("Agent completed");
});
