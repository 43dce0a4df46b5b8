// The element in apps that are made of the AI SDK's and AG-UI's own clients and servers. Each test checks both
// what the element shows and what the agent did.

import { join } from "node:path";
import { json } from "node:stream/consumers";
import { build, preview } from "vite";
import { expect, test } from "../harness.js";
import { install } from "./installed.js";
import { agUiServer, sendEvents } from "./servers/ag-ui.js";
import { aiSdkServer } from "./servers/ai-sdk.js";
import { command, LAST_WORDS, question, reasonForAsking, Script } from "./servers/script.js";
import { strandsServer } from "./servers/strands.js";

test.describe.configure({ mode: "default" });

let installed;
let site;
/** The functions that answer the next requests to the agent, one each. The last answers all the rest. */
let responders;

async function respond(request, response) {
  const responder = responders.length > 1 ? responders.shift() : responders[0];
  await responder(await json(request), response);
}

test.beforeAll(async () => {
  test.setTimeout(1_200_000);
  installed = await install();
  const config = {
    configFile: false,
    root: join(import.meta.dirname, "apps"),
    logLevel: "error",
    resolve: {
      alias: { "tooltrail/element": join(installed.folder, "node_modules/tooltrail/dist/element.js") },
    },
    build: { outDir: join(installed.folder, "apps"), minify: false },
    preview: { host: "127.0.0.1", port: 0 },
    plugins: [
      {
        name: "agent",
        configurePreviewServer(server) {
          server.middlewares.use("/agent", respond);
        },
      },
    ],
  };
  await build(config);
  site = await preview(config);
});
test.afterAll(async () => {
  await site.close();
  await installed.remove();
});

/** Opens an app, and has its agent make `calls`. */
async function start(page, app, server, ...calls) {
  const script = new Script(...calls);
  responders = [server(script)];
  await page.goto(`${site.resolvedUrls.local[0]}?app=${app}`);
  await page.waitForFunction(() => window.send);
  await page.evaluate(async () => {
    await window.send("Ship it");
  });
  return script;
}

const cardOf = (page, text) => page.locator(".card").filter({ hasText: text });
const button = (card, name) => card.getByRole("button", { name, exact: true });
const stateOf = (page, id) => page.evaluate((id) => window.trail.transcript.card(id).state, id);

async function rejectWithReason(card, reason) {
  await expect(button(card, "Reject")).toBeEnabled();
  await card.getByLabel("More options").click();
  await button(card, "Reject with a reason…").click();
  await card.getByRole("textbox").fill(reason);
  await button(card, "Send").click();
}

async function expectTurnToSucceed(page) {
  await expect(page.getByText(LAST_WORDS)).toBeVisible();
  await expect.poll(() => page.evaluate(() => window.trail.transcript.session().status)).toBe("success");
}

function failNextRequest(app) {
  app.expected = /503/;
  responders.unshift((_body, response) => response.writeHead(503).end("Try later"));
}

const APPS = [
  ["aiSdkMessages", aiSdkServer],
  ["aiSdkStream", aiSdkServer],
  ["agUiEvents", agUiServer],
  ["agUiStream", agUiServer],
];

for (const [name, server] of [...APPS, ["agUiMessages", agUiServer]]) {
  test(`${name}: of two calls that wait, the approved one runs and the rejected one does not`, async ({
    page,
  }) => {
    const script = await start(page, name, server, command("make test"), command("git push"));
    const approved = cardOf(page, "make test");
    const rejected = cardOf(page, "git push");
    await button(approved, "Approve").click();
    await expect(button(approved, "Approve")).toHaveCount(0);
    expect(script.ran).toEqual([]);

    await rejectWithReason(rejected, "Not on a Friday");
    await expectTurnToSucceed(page);
    expect(script.ran).toEqual(["make test"]);
    expect(script.told).toContain("Not on a Friday");
    await expect(approved).toContainText("Approved on the page");
    await expect(rejected).toContainText("Rejected on the page");
    expect([await stateOf(page, "call-0"), await stateOf(page, "call-1")]).toEqual(["success", "cancelled"]);
  });
}

for (const [name, server] of APPS) {
  test(`${name}: a card says why it asks, and a rejection is never called approved`, async ({ page }) => {
    const script = await start(page, name, server, command("git push"));
    const card = cardOf(page, "git push");
    await expect(card).toContainText(reasonForAsking("git push"));
    await button(card, "Reject").click();
    await expectTurnToSucceed(page);
    expect(script.ran).toEqual([]);
    await expect(card).toContainText("Rejected on the page");
    await expect(page.getByText("Approved")).toHaveCount(0);
  });

  test(`${name}: a question outlasts an approval beside it, and its answer reaches the agent`, async ({
    page,
  }) => {
    const script = await start(page, name, server, command("make"), question("Where to?", ["Test", "Live"]));
    await button(cardOf(page, "make"), "Approve").click();
    await expect(button(page, "Approve")).toHaveCount(0);
    const card = cardOf(page, "Where to?");
    await card.getByRole("button", { name: "Live" }).click();
    await button(card, "Send").click();
    await expectTurnToSucceed(page);
    expect(script.ran).toEqual(["make"]);
    expect(script.told).toMatch(/"(payload":|value":\[)"Live"/);
    await expect(page.getByText("Answered on the page").first()).toBeVisible();
    await expect(page.getByText("Skipped")).toHaveCount(0);
  });
}

for (const name of ["agUiEvents", "agUiStream"]) {
  test(`${name}: a request that fails takes back every answer that it had`, async ({ page, app }) => {
    const script = await start(page, name, agUiServer, command("make test"), command("git push"));
    failNextRequest(app);
    const approved = cardOf(page, "make test");
    const rejected = cardOf(page, "git push");
    await button(approved, "Approve").click();
    await rejectWithReason(rejected, "Not on a Friday");
    for (const card of [approved, rejected]) {
      await expect(card.getByRole("alert")).toContainText(/^The answer was not delivered: .*503/);
    }
    await expect(page.getByText("on the page")).toHaveCount(0);
    await expect(rejected.getByRole("textbox")).toHaveValue("Not on a Friday");

    await button(approved, "Reject").click();
    await button(rejected, "Cancel").click();
    await button(rejected, "Approve").click();
    await expectTurnToSucceed(page);
    expect(script.ran).toEqual(["git push"]);
    expect([await stateOf(page, "call-0"), await stateOf(page, "call-1")]).toEqual(["cancelled", "success"]);
  });
}

test("an answer that an AG-UI server refuses is asked for again", async ({ page }) => {
  const script = await start(page, "agUiEvents", agUiServer, command("git push"));
  responders.unshift(({ threadId, runId }, response) => {
    const refusal = { type: "RUN_ERROR", message: "The answer came too late." };
    return sendEvents([{ type: "RUN_STARTED", threadId, runId }, refusal], response);
  });
  await button(page, "Reject").click();
  await expect(page.getByText("The answer came too late.")).toBeVisible();
  await expect(page.getByText("on the page")).toHaveCount(0);
  await button(page, "Approve").click();
  await expectTurnToSucceed(page);
  expect(script.ran).toEqual(["git push"]);
  await expect(cardOf(page, "git push")).toContainText("Approved on the page");
});

test("an approval that the AI SDK could not send is not reported until it is sent", async ({ page, app }) => {
  const script = await start(page, "aiSdkMessages", aiSdkServer, command("git push"));
  failNextRequest(app);
  const failure = page.waitForResponse((response) => response.status() === 503);
  await button(page, "Approve").click();
  await failure;
  await expect(page.locator(".card[data-state=interrupted]")).toBeVisible();
  await expect(page.getByText("Approved")).toHaveCount(0);
  expect(script.ran).toEqual([]);

  await page.evaluate(() => window.send());
  await expectTurnToSucceed(page);
  expect(script.ran).toEqual(["git push"]);
  await expect(cardOf(page, "git push")).toContainText("Approved on the page");
});

test("Strands: a confirmation that names no call can be approved", async ({ page }) => {
  const script = await start(page, "agUiEvents", strandsServer, command("git push"));
  await expect(page.locator(".ask")).toContainText("git push");
  await button(page, "Approve").click();
  await expectTurnToSucceed(page);
  expect(script.ran).toEqual(["git push"]);
  await expect(page.getByText("Approved on the page").first()).toBeVisible();
});

test("Strands: a confirmation can be rejected with a reason", async ({ page }) => {
  const script = await start(page, "agUiEvents", strandsServer, command("git push"));
  await rejectWithReason(page, "Not on a Friday");
  await expectTurnToSucceed(page);
  expect(script.ran).toEqual([]);
  expect(script.told).toContain("Not on a Friday");
  await expect(page.getByText("Rejected on the page").first()).toBeVisible();
  await expect(page.getByText("Approved")).toHaveCount(0);
});

test("Strands: a typed answer reaches the tool that asked", async ({ page }) => {
  const script = await start(page, "agUiEvents", strandsServer, { name: "choose_branch", input: {} });
  await cardOf(page, "Which branch?").getByRole("textbox").fill("release");
  await button(page, "Send").click();
  await expectTurnToSucceed(page);
  expect(script.told).toContain('"branch":"release"');
  await expect(page.getByText("Answered on the page").first()).toBeVisible();
});
