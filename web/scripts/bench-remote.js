#!/usr/bin/env node
// Times the page with other machines, each behind a real sshd and a delay of 50 ms each way.
//
// Usage: bench-remote.js LARGE.jsonl HOME...
//
// The session is Claude Code's, and is copied first. Each HOME has the Claude Code sessions of one
// machine. Nothing is written there.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { binary, chromiumPath, environmentOf, ROOT, start } from "../tests/binary.js";
import { SshMachine, write } from "../tests/remote/sshd.js";
import { append, lastWords, quantile, report, shownAt, spread } from "./timing.js";

const DELAY = 50;
const ROUNDS = 7;
const APPENDS = 21;
const SEARCHES = 21;

const [large, ...histories] = process.argv.slice(2).map((path) => resolve(path));
if (histories.length === 0) throw new Error("usage: bench-remote.js LARGE.jsonl HOME...");
execFileSync("cargo", ["build", "--release", "--locked", "--quiet"], { cwd: ROOT, stdio: "inherit" });
const scratch = mkdtempSync(join(tmpdir(), "tooltrail-"));
const kilobytes = (bytes) => `${(bytes / 1e3).toFixed(0)} kB`;

/** Starts a machine for each name, and returns them with the home of a user who has them as remotes. */
async function machinesCalled(names) {
  const near = mkdtempSync(join(scratch, "near-"));
  const machines = [];
  for (const name of names) {
    const machine = await new SshMachine().start(name, join(scratch, name), binary("release"));
    machine.wire.delay = DELAY;
    machine.introduceTo(near);
    machines.push(machine);
  }
  const remotes = names.map((name) => `[[remotes]]\nssh = "${name}"\n`);
  write(join(near, ".config/tooltrail/config.toml"), remotes.join(""));
  return { near, machines };
}

async function get(server, path) {
  const headers = { authorization: `Bearer ${server.url.match(/token=(\w+)/)[1]}` };
  return (await fetch(new URL(`/api/${path}`, server.url), { headers })).json();
}

/** Starts a server, and waits until every machine has sent its whole list. */
async function serve(near) {
  const server = await start(["serve", "--port", "0"], near, "release");
  while ((await get(server, "search?text=no-such-word")).notes.length > 0) await sleep(200);
  return server;
}

async function timeLargeSession() {
  const { near, machines } = await machinesCalled(["box"]);
  const [box] = machines;
  const id = basename(large, ".jsonl");
  const copy = join(box.home, ".claude/projects/large", id);
  cpSync(large, `${copy}.jsonl`);
  const subAgents = large.replace(/\.jsonl$/, "");
  if (existsSync(subAgents)) cpSync(subAgents, copy, { recursive: true });
  const words = lastWords(large, environmentOf(near));
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  const [times, bytes, appends] = [[], [], []];
  for (let round = 1; round <= ROUNDS; round++) {
    // Each round has a new far side, which has not loaded the session.
    const server = await serve(near);
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    const [began, bytesBefore] = [Date.now(), box.wire.bytesFromFar];
    await page.goto(`${server.url}&session=${id}`, { waitUntil: "commit" });
    times.push((await page.evaluate(shownAt, words)) - began);
    await sleep(1000);
    bytes.push(box.wire.bytesFromFar - bytesBefore);
    for (let number = 0; round === ROUNDS && number < APPENDS; number++) {
      appends.push(await append(page, `${copy}.jsonl`, `Appended ${number}.`));
    }
    await Promise.all([page.close(), server.stop()]);
  }
  await browser.close();
  report(
    `A session of ${(statSync(large).size / 1e6).toFixed(0)} MB, from its link to the screen`,
    spread(times),
  );
  report("What that moves", kilobytes(quantile(bytes, 1)));
  report("A new record, to the screen, with the delay", spread(appends));

  const [began, bytesBefore] = [Date.now(), box.wire.bytesFromFar];
  await new Promise((done) =>
    start(["show", id, "--last"], near, "release").then((it) => it.ended.then(done)),
  );
  report(
    "`show` of that session, which copies it",
    `${Date.now() - began} ms, ${kilobytes(box.wire.bytesFromFar - bytesBefore)}`,
  );
  box.stop();
}

async function timeSearch() {
  const { near, machines } = await machinesCalled(histories.map((_, index) => `box${index + 1}`));
  for (const [index, machine] of machines.entries()) {
    mkdirSync(join(machine.home, ".claude"));
    symlinkSync(join(histories[index], ".claude/projects"), join(machine.home, ".claude/projects"));
    execFileSync(binary("release"), ["list"], { env: { HOME: machine.home }, stdio: "ignore" });
  }
  const moved = () => machines.reduce((sum, machine) => sum + machine.wire.bytesFromFar, 0);
  await (await serve(near)).stop();
  const firstBytes = moved();
  const server = await serve(near);
  const count = (await get(server, "sessions?limit=1000000")).sessions.length;
  report(
    `Listing ${count} sessions on ${machines.length} machines moves`,
    `${kilobytes(firstBytes)}, and ${kilobytes(moved() - firstBytes)} the next time`,
  );
  for (const [what, path] of [
    ["a word that no session has", "search?text=zyzzyva&each=3"],
    ["a common word", "search?text=error&each=3"],
    ["several words", "search?text=test+failed+line&each=3"],
    ["several words, on one of them", "search?text=test+failed+line&each=3&folder=box1:"],
  ]) {
    const times = [];
    while (times.length < SEARCHES) {
      const began = performance.now();
      while ((await get(server, path)).awaits_machine);
      times.push(performance.now() - began);
    }
    report(`Searching them for ${what}`, spread(times));
  }
  await server.stop();
  for (const machine of machines) machine.stop();
}

console.log("| Work | Figure |\n|---|---|");
await timeLargeSession();
await timeSearch();
rmSync(scratch, { recursive: true });
