#!/usr/bin/env node
// Times the page and the HTML export in real Chromium.
//
// Usage: bench.js LARGE.jsonl SMALL.jsonl [CLAUDE-REPLAY]
//
// The sessions are Claude Code's. They are copied first, since records are appended to them.

import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { binary, chromiumPath, ROOT, start } from "../tests/binary.js";
import { append, lastWords, quantile, report, shownAt, spread } from "./timing.js";

const ROUNDS = 7;
const APPENDS = 21;
const AGENTS = 20;
/** Three screens a second. */
const SCROLL = { frames: 600, pixels: 45 };

const [large, small, replay] = process.argv.slice(2).map((path) => path && resolve(path));
if (!small) throw new Error("usage: bench.js LARGE.jsonl SMALL.jsonl [CLAUDE-REPLAY]");
execFileSync("cargo", ["build", "--release", "--locked", "--quiet"], { cwd: ROOT, stdio: "inherit" });
const home = mkdtempSync(join(tmpdir(), "tooltrail-"));
const env = { HOME: home, PATH: process.env.PATH };
const browser = await chromium.launch({ executablePath: chromiumPath() });

const megabytes = (path) => `${(statSync(path).size / 1e6).toFixed(0)} MB`;

/** With an `id`, the copy is another session. */
function copied(session, name, id) {
  const copy = join(home, name);
  cpSync(session, `${copy}.jsonl`);
  if (existsSync(session.replace(/\.jsonl$/, "")))
    cpSync(session.replace(/\.jsonl$/, ""), copy, { recursive: true });
  if (id)
    writeFileSync(
      `${copy}.jsonl`,
      readFileSync(session, "utf8").replaceAll(/"(sessionId|uuid|parentUuid)":"/g, `$&${id}`),
    );
  return `${copy}.jsonl`;
}

/** Starts the command with a browser at hand, and opens the address that it prints. */
async function open(session) {
  const words = lastWords(session, env);
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const began = Date.now();
  const server = await start(["serve", session, "--port", "0"], home, "release");
  await page.goto(server.url, { waitUntil: "commit" });
  const took = (await page.evaluate(shownAt, words)) - began;
  return { page, took, close: () => Promise.all([page.close(), server.stop()]) };
}

/** Writes a call or its result, of 4 kB, ten times a second. */
function work(session) {
  let count = 0;
  return setInterval(() => {
    const id = `work-${count++ >> 1}`;
    const [type, block] =
      count % 2
        ? ["assistant", { type: "tool_use", id, name: "Bash", input: { command: "make" } }]
        : ["user", { type: "tool_result", tool_use_id: id, content: "a line of logs.\n".repeat(250) }];
    appendFileSync(
      session,
      `${JSON.stringify({ type, timestamp: new Date(), message: { content: [block] } })}\n`,
    );
  }, 100);
}

async function scroll(page) {
  await page.mouse.move(700, 400);
  await page.mouse.wheel(0, -100);
  const { gaps, elements } = await page.evaluate(async ({ frames, pixels }) => {
    const [box, gaps] = [document.querySelector(".scroller"), []];
    let [last, elements] = [await new Promise(requestAnimationFrame), 0];
    while (gaps.length < frames) {
      box.scrollTop -= pixels;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      [last, elements] = [now, Math.max(elements, document.getElementsByTagName("*").length)];
    }
    return { gaps, elements };
  }, SCROLL);
  const late = gaps.filter((gap) => gap > 25).length;
  return `${late} of ${gaps.length} frames late; at most ${elements} elements`;
}

function timed(command, args) {
  const began = performance.now();
  execFileSync(command, args, { env, cwd: home, stdio: "ignore" });
  return performance.now() - began;
}

console.log("| Measure | Figure |\n|---|---|");
const sessions = [copied(large, "large"), copied(small, "small")];
const starts = [];
while (starts.length < ROUNDS) {
  const { took, close } = await open(sessions[0]);
  starts.push(took);
  await close();
}
report(`Command to last reply on screen, ${megabytes(large)}`, spread(starts));

for (const session of sessions) {
  const { page, close } = await open(session);
  const delays = [];
  while (delays.length < APPENDS) delays.push(await append(page, session, `Appended ${delays.length}.`));
  report(`Appended record on screen, ${megabytes(session)}`, spread(delays));
  if (session === sessions[0]) {
    report("Scrolling, folded", await scroll(page));
    await page.keyboard.press("e");
    await page.waitForTimeout(1000);
    report("Scrolling, all unfolded", await scroll(page));
  }
  await close();
}

const crowd = [copied(large, ".claude/projects/p/0")];
while (crowd.length < AGENTS)
  crowd.push(copied(small, `.claude/projects/p/${crowd.length}`, `agent-${crowd.length}`));
{
  const { page, close } = await open(crowd[0]);
  const writing = crowd.slice(1).map(work);
  await page.waitForTimeout(3000);
  const delays = [];
  while (delays.length < APPENDS * 5) delays.push(await append(page, crowd[0], `Appended ${delays.length}.`));
  report(`Appended record on screen, ${megabytes(large)}, ${AGENTS} agents writing`, spread(delays));
  writing.forEach(clearInterval);
  await close();
  rmSync(join(home, ".claude"), { recursive: true });
}

const [ours, theirs] = [[], []];
while (ours.length < ROUNDS) {
  ours.push(timed(binary("release"), ["export", large, "-o", "ours.html"]));
  if (replay) theirs.push(timed(replay, [large, "-o", "theirs.html"]));
}
report("HTML export, masked, with sub-agents", `${spread(ours)}, ${megabytes(join(home, "ours.html"))}`);
if (replay) {
  const ratio = (quantile(theirs, 0.5) / quantile(ours, 0.5)).toFixed(1);
  report(
    "claude-replay, without them",
    `${spread(theirs)}, ${megabytes(join(home, "theirs.html"))}: ${ratio}× as long`,
  );
}
report(
  "The page's script, gzipped",
  `${(gzipSync(readFileSync(join(ROOT, "web/dist/page.js"))).length / 1000).toFixed(0)} kB`,
);

await browser.close();
rmSync(home, { recursive: true });
