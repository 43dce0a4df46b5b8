// Holds the packed npm package to what release 0.1.0 does, since programs are written against that.
// These tests allow additions. If one fails, mend the package and leave the expectation as it is.

import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../binary.js";
import { expect, test } from "../harness.js";
import { install } from "./installed.js";

test.describe.configure({ mode: "default", retries: 0 });

const PAGE = `<!doctype html>
<html lang="en">
<link rel="icon" href="data:,">
<script type="module">
  import { Transcript } from "./node_modules/tooltrail/ENTRY";
  import { ToolTrailElement } from "./node_modules/tooltrail/ELEMENT";
  Object.assign(window, { Transcript, ToolTrailElement, answers: [] });
  window.trail = document.body.appendChild(document.createElement("tool-trail"));
  document.addEventListener("answer", (event) => window.answers.push(event.detail));
</script>
<body>`;

let installed;
test.beforeAll(async () => {
  test.setTimeout(1_200_000);
  installed = await install();
  const { exports } = JSON.parse(
    readFileSync(join(installed.folder, "node_modules/tooltrail/package.json"), "utf8"),
  );
  const html = PAGE.replace("ENTRY", exports["."].default).replace("ELEMENT", exports["./element"].default);
  writeFileSync(join(installed.folder, "release.html"), html);
});
test.afterAll(() => installed.remove());

/** Opens a page on which `trail` is an empty element, and `answers` gathers the details of its events. */
async function openElement(page) {
  await page.goto(new URL("/release.html", installed.plain).href);
  await page.waitForFunction(() => window.trail);
}

/** Calls `use` with the package's main entry in a Node process of its own, and gives its result. */
function inNode(use) {
  const source = `import * as tooltrail from "tooltrail"; console.log(JSON.stringify((${use})(tooltrail)));`;
  return JSON.parse(installed.run("node", "--input-type=module", "--eval", source));
}

function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

test("a program written against the release still type-checks", () => {
  copyFileSync(join(ROOT, "fixtures/release/consumer.mts"), join(installed.folder, "consumer.mts"));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--types", "", "consumer.mts"];
  const checked = spawnSync(join(ROOT, "web/node_modules/.bin/tsc"), flags, {
    cwd: installed.folder,
    encoding: "utf8",
  });
  expect(checked).toMatchObject({ stdout: "", status: 0 });
});

test("plain calls give the same views", () => {
  const views = inNode(({ Transcript }) => {
    const transcript = new Transcript();
    transcript.mapTool("save", "Write");
    transcript.describeTool("weather", { title: "Checked", running: "Checking", subtitle: "{city}" });
    transcript.groupPageSessions();
    transcript.addPageTool("tap", "click");
    transcript.prompt("Save it");
    transcript.think("First the file.");
    transcript.call("write", "save", { path: "/a.rs", content: "x\n" });
    transcript.ask("write", "approval");
    transcript.result("write", "success", "Saved");
    transcript.reply("Now the sky.");
    transcript.call("sky", "weather", { city: "Oslo" });
    transcript.ask("sky");
    transcript.result("sky", "success", { degrees: 19 });
    transcript.heading("sky", "Own words");
    transcript.reply("Now the page.");
    transcript.call("click", "tap", { selector: "#save" });
    transcript.capture("click", "Save", [0, 0, 10, 10]);
    transcript.result("click", "success");
    transcript.ledger("/a.rs", "edit", 2, 5);
    transcript.endTurn();
    return {
      session: transcript.session(),
      entries: transcript.entries(),
      changes: transcript.changes(),
      write: transcript.card("write"),
      sky: transcript.card("sky"),
      unknown: transcript.card("unknown"),
      chinese: transcript.card("write", "zh"),
    };
  });
  const entries = [
    { kind: "prompt", text: "Save it", images: 0 },
    {
      kind: "group",
      summary: { failed: 0, added: 2, removed: 5 },
      calls: [{ id: "write", name: "save", state: "success", approval: "approval", entries: [] }],
    },
    { kind: "reply", text: "Now the sky." },
    { kind: "group", summary: { label: "Own words" }, calls: [{ id: "sky", approval: "sky" }] },
    { kind: "reply", text: "Now the page." },
    { kind: "page", steps: [{ verb: "click", target: "Save", state: "complete", call: "click" }] },
    { kind: "files", files: [{ path: "/a.rs" }] },
  ];
  expect(views).toMatchObject({
    session: { title: "Save it", status: "success", agent: null, bad_lines: 0 },
    entries,
    changes: { first: 0, entries },
    write: { state: "success", output: "Saved", diffs: [["/a.rs", expect.stringContaining("+x")]] },
    sky: { title: "Checked", subtitle: "Oslo" },
    unknown: null,
    chinese: { title: expect.stringMatching(/\p{Script=Han}/u) },
  });
  expect(JSON.parse(views.sky.input)).toEqual({ city: "Oslo" });
  expect(JSON.parse(views.sky.output)).toEqual({ degrees: 19 });
});

test("a transcript is fed text, bytes and records, and raises change for each", () => {
  const seen = inNode(({ Transcript }) => {
    const transcript = new Transcript();
    let changes = 0;
    transcript.addEventListener("change", () => changes++);
    transcript.feed('data: {"type":"start"}\n');
    transcript.feed(new TextEncoder().encode("\n"));
    transcript.feed({ type: "tool-input-available", toolCallId: "1", toolName: "bash", input: {} });
    transcript.check();
    const fed = { changes, agent: transcript.session().agent, state: transcript.card("1").state };
    transcript.finish();
    return { ...fed, finished: transcript.card("1").state };
  });
  expect(seen).toEqual({ changes: 3, agent: "ai-sdk", state: "running", finished: "interrupted" });
});

test("check throws for text of no known format", () => {
  const throws = inNode(({ Transcript }) => {
    const transcript = new Transcript();
    transcript.feed("Some notes.\n");
    try {
      transcript.check();
      return false;
    } catch (error) {
      return error instanceof Error;
    }
  });
  expect(throws).toBe(true);
});

test("the element is defined, and setup is given each new transcript", async ({ page }) => {
  await openElement(page);
  const seen = await page.evaluate(() => {
    const { trail } = window;
    const given = [];
    const first = trail.transcript;
    trail.setup = (transcript) => given.push(transcript);
    first.prompt("Forget this");
    trail.clear();
    return {
      classes: [trail instanceof window.ToolTrailElement, first instanceof window.Transcript],
      given: [given[0] === first, given[1] === trail.transcript],
      entries: trail.transcript.entries(),
      defaults: [trail.messages, trail.running, trail.renderers],
      height: trail.offsetHeight,
    };
  });
  expect(seen).toEqual({
    classes: [true, true],
    given: [true, true],
    entries: [],
    defaults: [[], false, {}],
    height: 480,
  });
});

test("stream takes a response, a readable stream or an async iterable", async ({ page }) => {
  await openElement(page);
  const replies = await page.evaluate(async () => {
    const records = [{ type: "start" }, { type: "text-delta", id: "t", delta: "Hello" }, { type: "finish" }];
    const text = records.map((record) => `data: ${JSON.stringify(record)}\n\n`).join("");
    async function* iterate() {
      yield* records;
    }
    const replies = [];
    for (const source of [new Response(text), new Response(text).body, iterate()]) {
      window.trail.clear();
      await window.trail.stream(source);
      replies.push(window.trail.transcript.entries()[0].text);
    }
    return replies;
  });
  expect(replies).toEqual(["Hello", "Hello", "Hello"]);
  await expect(page.getByText("Hello")).toBeVisible();
  const failing = page.evaluate(() => window.trail.stream(new Response("", { status: 500 })));
  await expect(failing).rejects.toThrow();
});

test("messages of the AI SDK and of AG-UI are shown, and running keeps the turn open", async ({ page }) => {
  await openElement(page);
  const view = () =>
    page.evaluate(() => ({ ...window.trail.transcript.session(), card: window.trail.transcript.card("1") }));
  await page.evaluate(() => {
    window.trail.messages = [
      { id: "a", role: "user", parts: [{ type: "text", text: "Build it" }] },
      {
        id: "b",
        role: "assistant",
        parts: [{ type: "tool-bash", toolCallId: "1", state: "input-available", input: { command: "make" } }],
      },
    ];
    window.trail.running = true;
  });
  await expect.poll(view).toMatchObject({ title: "Build it", card: { state: "running" } });
  await page.evaluate(() => {
    window.trail.messages = [
      { id: "c", role: "user", content: "Test it" },
      { id: "d", role: "assistant", toolCalls: [{ id: "1", function: { name: "test", arguments: "{}" } }] },
      { id: "e", role: "tool", toolCallId: "1", content: "Passed" },
    ];
    window.trail.running = false;
  });
  await expect.poll(view).toMatchObject({ title: "Test it", status: "success", card: { output: "Passed" } });
});

test("a renderer is given the call, a container and a signal for its end", async ({ page }) => {
  await openElement(page);
  await page.evaluate(() => {
    window.trail.setAttribute("expanded", "");
    window.trail.renderers = {
      weather(call, container, gone) {
        window.given = { call, container, gone };
        return document.createTextNode("Own card");
      },
    };
    window.trail.transcript.call("1", "weather", { city: "Oslo" });
    window.trail.transcript.result("1", "success", { degrees: 19 });
  });
  await expect(page.getByText("Own card")).toBeVisible();
  expect(await page.evaluate(() => window.given.call)).toMatchObject({
    id: "1",
    name: "weather",
    state: "success",
    input: { city: "Oslo" },
    output: { degrees: 19 },
  });
  expect(await page.evaluate(() => window.trail.contains(window.given.container))).toBe(true);
  await page.evaluate(() => window.trail.clear());
  await page.waitForFunction(() => window.given.gone.aborted);
});

test("each answer raises an event that bubbles", async ({ page }) => {
  await openElement(page);
  const askApproval = () =>
    page.evaluate(() => {
      window.answers = [];
      window.trail.clear();
      window.trail.transcript.call("1", "bash", { command: "git push" });
      window.trail.transcript.ask("1", "approval");
    });
  const expectAnswer = (detail) =>
    expect
      .poll(() => page.evaluate(() => window.answers))
      .toMatchObject([{ id: "approval", call: "1", ...detail }]);

  await askApproval();
  await press(page, "Approve");
  await expectAnswer({ approved: true });

  await askApproval();
  await press(page, "Reject");
  await expectAnswer({ approved: false });

  await askApproval();
  await page.getByLabel("More options").click();
  await press(page, "Reject with a reason…");
  await page.getByRole("textbox").fill("Not yet");
  await press(page, "Send");
  await expectAnswer({ approved: false, reason: "Not yet" });

  await page.evaluate(() => {
    window.answers = [];
    window.trail.clear();
    window.trail.transcript.call("1", "ask_user", {
      questions: [{ question: "Order?", options: ["Yes", "No"] }],
    });
  });
  await page.getByRole("button", { name: "Yes" }).click();
  await press(page, "Send");
  await expectAnswer({ id: "1", approved: true, answers: ["Yes"] });
});

test("the attributes unfold groups, and choose the language and the theme", async ({ page }) => {
  await openElement(page);
  const set = (name, value) => page.evaluate((pair) => window.trail.setAttribute(...pair), [name, value]);
  await page.evaluate(() => {
    const { transcript } = window.trail;
    transcript.describeTool("weather", { title: "Own title" });
    transcript.prompt("Look");
    transcript.call("1", "weather");
    transcript.result("1", "success");
    transcript.call("2", "bash", { command: "make" });
    transcript.result("2", "success");
    transcript.heading("1", "Own heading");
    transcript.endTurn();
  });
  await expect(page.getByText("Own heading")).toBeVisible();
  await expect(page.getByText("Own title")).toBeHidden();
  await set("expanded", "");
  await expect(page.getByText("Own title")).toBeVisible();
  await set("lang", "zh");
  await expect(page.getByText(/\p{Script=Han}/u).first()).toBeVisible();
  for (const theme of ["dark", "light"]) {
    await set("theme", theme);
    await expect(page.getByText("Own heading")).toHaveCSS("color-scheme", theme);
  }
});

test("the element's styles still read every variable", async ({ page }) => {
  await openElement(page);
  const styles = await page.evaluate(() => {
    const root = window.trail.shadowRoot;
    const sheets = [...root.adoptedStyleSheets, ...root.styleSheets];
    return sheets.flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText)).join("\n");
  });
  const names = "background panel soft border text dim accent green red amber added removed font mono size";
  expect(styles.match(/(?<=var\(\s*--tooltrail-)[\w-]+/g)).toEqual(expect.arrayContaining(names.split(" ")));
});
