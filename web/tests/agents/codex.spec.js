// The real Codex: its live status, the asks that only it has, Stop, and follow-ups that wait.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../binary.js";
import { expect, test } from "./rig.js";

// Codex's socket can only be reached from inside the rig.
const BESIDE = '"$RIG_BIN" serve >/dev/null &';
const MCP_SERVER = join(ROOT, "../shared/cases/scenarios/mcp-server.py");
const ASKING = ['approval_policy = "on-request"', 'sandbox_mode = "read-only"'];
const UNASKED = ['approval_policy = "never"', 'sandbox_mode = "danger-full-access"'];
const FINISH = { text: "Finished." };
/** A step that the model never gets to the end of. */
const THINK_ON = { delay: 600, text: "Too late." };

const calling = (name, input, namespace = "functions") => ({ calls: [{ name, namespace, input }] });
const tool = (name, input) =>
  calling(
    "exec",
    `// @exec: {"yield_time_ms": 3600000}\ntext(await tools.${name}(${JSON.stringify(input)}));`,
  );
const command = (cmd, more) => tool("exec_command", { cmd, yield_time_ms: 30000, ...more });
const escalated = (cmd) =>
  command(cmd, { sandbox_permissions: "require_escalated", justification: "May I?" });
/** A command that writes its process id to the file `name`, and never ends. */
const endless = (name, more) => command(`echo $$ > ${name}; exec sleep 600`, more);

/** `threads` has the model's steps for each prompt. The first prompt is "Go on." */
const scenario = (config, threads) => ({
  title: "Go",
  prompt: "Go on.",
  done: "Finished.",
  config,
  threads: Object.entries(threads).map(([match, steps]) => ({ match, steps })),
});

/** The session's status, as a command that runs inside the rig prints it. */
function status(rig, app) {
  rig.tmux("run-shell", '"$RIG_BIN" status --json > "$HOME/status.json"');
  const { workspaces } = JSON.parse(readFileSync(join(app.home, "status.json"), "utf8"));
  return workspaces[0]?.titles[0]?.status;
}

function isRunning(rig, name) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${rig.read(name).trim()}/stat`, "utf8"));
  } catch (error) {
    if (error.code === "ENOENT") return false;
    throw error;
  }
}

/** The input of each request that the model has been sent, oldest first. */
function requests(app) {
  const folder = join(app.home, "../requests");
  const read = (name) => JSON.stringify(JSON.parse(readFileSync(join(folder, name), "utf8")).input);
  return readdirSync(folder).sort().map(read);
}

/** Sends a follow-up without waiting for Codex to read it. */
async function queue(page, text) {
  const box = page.getByPlaceholder("Send a follow-up");
  await box.fill(text);
  await page.keyboard.press("Enter");
  await expect(box).toHaveValue("");
}

async function type(rig, text) {
  rig.tmux("send-keys", "-t", "agent", "-l", text);
  await rig.see(text);
  await expect(() => {
    rig.press("Enter");
    expect(rig.told()).toContain(text);
  }).toPass();
}

const stop = (page) => page.getByRole("button", { name: "Stop", exact: true }).click();

test("Codex: with no tooltrail beside it, status says needs you, working, done and gone", async ({
  app,
  rig,
}) => {
  const steps = [escalated("until [ -e go ]; do sleep 0.1; done"), FINISH];
  await rig.start("codex-tui", scenario(ASKING, { "Go on.": steps, "Think it over.": [THINK_ON] }), "");
  await rig.see("Yes, proceed");
  await expect.poll(() => status(rig, app)).toBe("blocked");
  await expect(() => {
    if (rig.screen().includes("Yes, proceed")) rig.press("Enter");
    expect(status(rig, app)).toBe("running");
  }).toPass();
  app.write("", join(app.home, "shop/go"));
  await expect.poll(() => status(rig, app)).toBe("success");

  await type(rig, "Think it over.");
  await expect.poll(() => status(rig, app)).toBe("running");
  rig.tmux("new-session", "-d", "-s", "keep");
  const daemon = JSON.parse(rig.read("../.codex/app-server-daemon/daemon.pid"));
  process.kill(daemon.pid, "SIGKILL");
  rig.tmux("kill-session", "-t", "agent");
  await expect.poll(() => status(rig, app) ?? "closed").not.toMatch(/running|blocked|success/);
});

test("Codex: an MCP call is shown whole, rejected with a reason, and approved", async ({
  app,
  rig,
  page,
}) => {
  const config = [...ASKING, `mcp_servers.notes = {command = "python3", args = ["${MCP_SERVER}"]}`];
  const note = (text) => tool("mcp__notes__add_note", { text, tags: ["home"], due: "Friday" });
  await rig.start(
    "codex-tui",
    scenario(config, { "Go on.": [note("buy milk"), note("buy tea"), FINISH] }),
    BESIDE,
  );
  for (const text of ["notes", "add_note", "home", "Friday"])
    await expect(rig.ask("buy milk")).toContainText(text);
  await rig.reject("buy milk", "We have some.");
  await rig.choose("buy tea", "Approve");
  await expect(page.getByText("Finished.")).toBeVisible();
  expect(requests(app).at(-1)).toMatch(/user rejected MCP tool call.*We have some\..*saved/);
});

test("Codex: a reason follows its rejection, and wider permissions are granted", async ({
  app,
  rig,
  page,
}) => {
  const network = (reason) =>
    calling("request_permissions", { reason, permissions: { network: { enabled: true } } });
  const steps = [escalated("rm README.md"), network("For the news"), network("For the tests"), FINISH];
  const config = [...ASKING, "features.request_permissions_tool = true"];
  await rig.start("codex-tui", scenario(config, { "Go on.": steps }), BESIDE);
  await rig.reject("rm README.md", "Keep the README.");
  await rig.reject("For the news", "No news.");
  await rig.choose("For the tests", "Approve");
  await expect(page.getByText("Finished.")).toBeVisible();
  expect(requests(app).at(-1)).toMatch(/rejected by user.*Keep the README\..*No news\..*enabled.{0,4}true/);
  await expect(page.getByText("Approved in Codex")).toHaveCount(0);
});

test("Codex: a deletion that was asked about before tooltrail ran shows what is lost", async ({ rig }) => {
  const patch = tool("apply_patch", "*** Begin Patch\n*** Delete File: cart.py\n*** End Patch\n");
  await rig.start("codex-tui", scenario(ASKING, { "Go on.": [patch, FINISH] }), "");
  await rig.see("Yes, proceed");
  rig.tmux("new-session", "-d", "-s", "beside", '"$RIG_BIN" serve');
  await rig.choose("Prices are in cents", "Approve");
  await expect.poll(() => rig.has("cart.py")).toBe(false);
});

test("Codex: a question that does not stop it is answered after its turn", async ({ app, rig, page }) => {
  const questions = [{ title: "Which colour?", options: ["Red", "Green"] }];
  const steps = [calling("request_user_input_async", { questions }), FINISH];
  await rig.start(
    "codex-tui",
    scenario(UNASKED, { "Go on.": steps, questionItemId: [{ text: "Painted." }] }),
    BESIDE,
  );
  await rig.see("Finished.");
  await expect.poll(() => status(rig, app)).toBe("blocked");
  for (const name of [/Green/, "Send"]) await rig.choose("Which colour?", name);
  await expect(page.getByText("Painted.")).toBeVisible();
  await expect(rig.ask("")).toHaveCount(0);
  // Codex's own terminal draws an answer this way only if it could read it.
  await rig.see("Re: Which colour?");
  await expect.poll(() => status(rig, app)).toBe("success");
});

test("Codex: Stop ends the commands of the turn and its sub-agent, but not an earlier turn's", async ({
  rig,
  page,
}) => {
  const spawn = { task_name: "tests", message: "Run the tests.", fork_turns: "none" };
  const threads = {
    "Go on.": [endless("server", { yield_time_ms: 500 }), FINISH],
    "Build it.": [calling("spawn_agent", spawn, "collaboration"), endless("build"), THINK_ON],
    "Run the tests.": [endless("tests"), THINK_ON],
  };
  await rig.start("codex-tui", scenario(UNASKED, threads), BESIDE);
  await expect(page.getByText("Finished.")).toBeVisible();
  await rig.prompt("Build it.");
  const running = () => ["server", "build", "tests"].filter((name) => isRunning(rig, name));
  await expect.poll(running).toEqual(["server", "build", "tests"]);
  await stop(page);
  await expect.poll(running).toEqual(["server"]);
  await expect(page.getByText("Stopped", { exact: true }).first()).toBeVisible();
  await expect(page.getByText(/\d failed/)).toHaveCount(0);
});

for (const [name, interrupt] of [
  ["Stop", ({ page }) => stop(page)],
  ["Esc in its terminal", ({ rig }) => rig.press("Escape")],
]) {
  test(`Codex: after ${name}, the follow-ups that waited are read once each`, async ({ app, rig, page }) => {
    await rig.start(
      "codex-tui",
      scenario(UNASKED, { "Go on.": [THINK_ON], "First job.": [], "Second job.": [FINISH] }),
      BESIDE,
    );
    await rig.see("esc to interrupt");
    await expect.poll(() => rig.told()).toContain("Go on.");
    await queue(page, "First job.");
    await queue(page, "Second job.");
    expect(rig.told()).not.toContain("First job.");
    await interrupt({ rig, page });
    await expect(page.getByText("Finished.")).toBeVisible();
    await rig.prompt("Third job.");
    await expect.poll(() => rig.told()).toContain("Third job.");
    expect(
      requests(app)
        .at(-1)
        .match(/\w+ job\./g),
    ).toEqual(["First job.", "Second job.", "Third job."]);
  });
}

for (const [name, keys] of [
  ["leaves plan mode", ["3", "BTab"]],
  ["executes it in a new thread", ["2"]],
]) {
  test(`Codex: a plan is withdrawn when its terminal ${name}`, async ({ rig, page }) => {
    await rig.start("codex-tui", "plan", BESIDE);
    await rig.see("Implement this plan?");
    await expect(rig.ask("Fix the discount")).toBeVisible();
    for (const key of keys) {
      rig.press(key);
      await expect.poll(() => rig.screen()).not.toContain("Implement this plan?");
    }
    await expect(page.getByRole("button", { name: "Execute" })).toHaveCount(0);
  });
}

test("Codex: a plan says that it may have been declined in its terminal", async ({ rig }) => {
  await rig.start("codex-tui", "plan", BESIDE);
  await rig.see("Implement this plan?");
  rig.press("3");
  await expect(rig.ask("Fix the discount")).toContainText("does not say if you have declined this");
});
