#!/usr/bin/env node
// Times a hub of two nodes, while 200 simulated machines are online and 50 of them write.
//
// Usage: bench-hub.js HOME
//
// HOME is one that the generator has made, with Claude Code's sessions. Their own transcripts are stored first.
// The timed records are written to a file, and a real tooltrail sends them to one node. Chromium shows the other.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { chromium } from "@playwright/test";
import { binary, chromiumPath, environmentOf, ROOT, start } from "../tests/binary.js";
import { call, result, user } from "../tests/harness.js";
import { request } from "../tests/hub/hub.js";
import { Postgres, sql } from "../tests/hub/postgres.js";
import { pushOf } from "../tests/hub/pushes.js";
import { append, quantile, report, spread } from "./timing.js";

const MEMBERS = 50;
const MACHINES = 200;
const WRITERS = 50;
const OPEN_SIDEBARS = 10;
const APPENDS = 301;
const QUERIES = 41;
const LOADED_AT_ONCE = 4;
const PIECE_BYTES = 8 << 20;
const MINUTE = 60_000;

const history = resolve(process.argv[2]);
execFileSync("cargo", ["build", "--release", "--locked", "--quiet"], { cwd: ROOT, stdio: "inherit" });
const home = mkdtempSync(join(tmpdir(), "tooltrail-"));
const postgres = await new Postgres().start([]);
const database = postgres.createDatabase();
const run = (args, variables) =>
  execFileSync(binary("release"), ["hub", ...args], {
    env: { ...environmentOf(home), ...variables },
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
const startNode = () => start(["hub", "serve", "--port", "0", "--database", database], home, "release");
const [pushedTo, readFrom] = [await startNode(), await startNode()];
const machines = Array.from({ length: MACHINES }, (_, number) => ({
  token: run(["invite", `member-${number % MEMBERS}`, "--database", database]),
  source: {
    machine: `m${number}`,
    machine_name: `box-${number}`,
    repository: `git.example/acme/app-${number % 40}`,
  },
}));
const [{ token }] = machines;
let isRunning = true;

async function send(node, machine, path, body) {
  const response = await request(node, machine.token, "POST", `/api/hub/${path}`, body);
  const text = await response.text();
  if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
}

/** The length and the checksum of a transcript, once `bytes` have been added to it. */
function extended(before, bytes) {
  return { length: (before?.length ?? 0) + bytes.length, checksum: crc32(bytes, before?.checksum ?? 0) };
}

async function storeHistory() {
  const projects = join(history, ".claude/projects");
  const files = readdirSync(projects).flatMap((project) =>
    readdirSync(join(projects, project))
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => join(projects, project, name)),
  );
  const began = Date.now();
  const waiting = files.entries();
  async function pushSome() {
    for (const [number, file] of waiting) {
      const machine = machines[number % MACHINES];
      const bytes = readFileSync(file);
      let after = null;
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        const piece = bytes.subarray(start, start + PIECE_BYTES);
        const push = pushOf(piece, { after, source: machine.source, updated: began - number * 5 * MINUTE });
        await send(number % 2 ? pushedTo : readFrom, machine, `sessions/${basename(file, ".jsonl")}`, push);
        after = extended(after, piece);
      }
    }
  }
  await Promise.all(Array.from({ length: LOADED_AT_ONCE }, pushSome));
  while (sql(database, "select count(*) from sessions where summary is null") !== "0") await sleep(2000);
  sql(database, "vacuum analyze");
  const megabytes = (query) => `${(Number(sql(database, query)) / 1e6).toFixed(0)} MB`;
  report(
    `Storing and indexing ${files.length} sessions of ${megabytes("select sum(length) from transcripts")}`,
    `${((Date.now() - began) / 1000).toFixed(0)} s`,
  );
  report("The database", megabytes("select pg_database_size(current_database())"));
}

async function poll(machine, number) {
  await sleep(Math.random() * 2000);
  const body = { machine: machine.source.machine, takes_answers: true };
  while (isRunning) await send(number % 2 ? pushedTo : readFrom, machine, "poll", body);
}

/** Sends a call or its result of 2 kB each second. */
async function write(machine, number) {
  await sleep(Math.random() * 1000);
  const activity = { status: "running", waiting_since: null, is_open: true };
  let after = null;
  for (let count = 0; isRunning; count++) {
    let text = call(`c${count}`, "Bash", { command: `make part-${count}` });
    if (count % 2 === 1)
      text = result(`c${count - 1}`, `compiled part ${count} of the application\n`.repeat(50));
    if (count === 0) text = user(`Build application ${number}`) + text;
    const push = pushOf(text, { after, activity, source: machine.source, agent: { is_live: true } });
    await Promise.all([send(pushedTo, machine, `sessions/live-${number}`, push), sleep(1000)]);
    after = extended(after, text);
  }
}

async function keepSidebarOpen(machine) {
  for await (const _ of (await request(readFrom, machine.token, "GET", "/api/sidebar")).body);
}

async function timeRecords() {
  const file = join(home, ".claude/projects/shop/s.jsonl");
  mkdirSync(join(file, ".."), { recursive: true });
  writeFileSync(file, user("Mend the cart", { cwd: home }));
  run(["join", pushedTo.url, "--share", home, "--yes"], { TOOLTRAIL_HUB_TOKEN: token });
  const sender = await start(["serve", "--port", "0"], home, "release");
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(`${readFrom.url}/#token=${token}&session=s`);
  await page.locator(".bubble").waitFor();
  const times = [];
  while (times.length < APPENDS) times.push(await append(page, file, `Appended ${times.length}.`));
  report(
    "A record, from its file to a page on the other node",
    `${spread(times)}; 99th percentile ${quantile(times, 0.99)} ms`,
  );
  await Promise.all([browser.close(), sender.stop()]);
}

async function timeQuery(what, path) {
  const times = [];
  while (times.length < QUERIES) {
    const began = performance.now();
    const response = await request(readFrom, token, "GET", `/api/${path}`);
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    let text = "";
    // A stream has answered once its first event has ended.
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (/^data:.*\n\n/m.test(text)) break;
    }
    times.push(performance.now() - began);
    if (path.startsWith("search") && !text.includes('"session"')) throw new Error(`${path} found nothing`);
    await sleep(100);
  }
  report(what, spread(times));
}

console.log("| Work | Figure |\n|---|---|");
await storeHistory();
const load = [
  ...machines.map(poll),
  ...machines.slice(0, WRITERS).map(write),
  ...machines.slice(1, 1 + OPEN_SIDEBARS).map(keepSidebarOpen),
];
Promise.all(load).catch((error) => {
  if (isRunning) throw error;
});
await sleep(5000);
await timeRecords();
await timeQuery("The sidebar", "sidebar");
await timeQuery("The list of sessions", "sessions");
await timeQuery("The digest", "digest");
const { planted } = JSON.parse(readFileSync(join(history, "manifest.json"), "utf8"));
await timeQuery("A search for a rare word", `search?each=3&text=${planted[0].word}`);
await timeQuery("A search for a common word", "search?each=3&text=error");
await timeQuery("The usage of all time, by person", "usage?by=person");
const peaks = [pushedTo, readFrom].map(({ child }) => {
  const kilobytes = readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
  return `${(kilobytes / 1000).toFixed(0)} MB`;
});
report("Peak memory of the node that takes pushes, and of the one that serves pages", peaks.join(", "));
isRunning = false;
await Promise.all([pushedTo.stop(), readFrom.stop()]);
await postgres.stop();
rmSync(home, { recursive: true });
