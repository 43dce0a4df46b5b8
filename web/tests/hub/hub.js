// Gives a test a `hub`: a database of its own, with the means to start nodes and to make members' machines.

import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { binary, environmentOf, start } from "../binary.js";
import { test as base, expect } from "../harness.js";
import { Postgres, sql } from "./postgres.js";

export const sidebar = (page) => page.getByRole("navigation", { name: "Sessions" });

function run(home, args, variables = {}, input = "") {
  return new Promise((done) => {
    const options = { env: { ...environmentOf(home), ...variables }, cwd: home };
    const ended = (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr });
    execFile(binary(), args, options, ended).stdin.end(input);
  });
}

async function succeed(running) {
  const { code, stdout, stderr } = await running;
  expect(code, stderr).toBe(0);
  return stdout;
}

/** A member's computer, with a clone of one repository in a folder of their own choice. */
class Machine {
  constructor(hub, name, token) {
    Object.assign(this, { hub, name, token, home: join(hub.folder, `${name}-home`) });
    this.shop = join(this.home, `work/shop-of-${name}`);
    this.file = this.fileOf("s");
    const remote = name === "ann" ? "git@git.example:acme/shop.git" : "https://git.example/acme/shop";
    mkdirSync(this.shop, { recursive: true });
    for (const args of [
      ["init", "-q"],
      ["remote", "add", "origin", remote],
    ]) {
      execFileSync("git", args, { cwd: this.shop, env: environmentOf(this.home) });
    }
  }

  fileOf(id) {
    return join(this.home, `.claude/projects/shop/${id}.jsonl`);
  }

  records(text, id, folder) {
    return text.replaceAll('"sessionId":"s","cwd":"/shop"', `"sessionId":"${id}","cwd":"${folder}"`);
  }

  write(text, id = "s", folder = this.shop) {
    mkdirSync(dirname(this.file), { recursive: true });
    writeFileSync(this.fileOf(id), this.records(text, id, folder));
  }

  append(text, id = "s") {
    appendFileSync(this.fileOf(id), this.records(text, id, this.shop));
  }

  run(args, input) {
    return run(this.home, args, { TOOLTRAIL_HUB_TOKEN: this.token }, input);
  }

  /** Runs a command of `tooltrail hub` that must succeed, and returns what it has printed. */
  do(...args) {
    return succeed(this.run(["hub", ...args]));
  }

  join(url, ...more) {
    return this.do("join", url, "--share", this.shop, "--yes", ...more);
  }

  /** Starts the ordinary page, which also sends. */
  serve() {
    return this.hub.keep(start(["serve", "--port", "0"], this.home));
  }
}

class Hub {
  processes = [];

  constructor(folder, postgres) {
    Object.assign(this, {
      folder,
      postgres,
      database: postgres.createDatabase(),
      home: join(folder, "hub-home"),
    });
    mkdirSync(this.home);
  }

  async keep(starting) {
    this.processes.push(await starting);
    return this.processes.at(-1);
  }

  async startNode(args = [], port = "0", variables = {}) {
    const command = ["hub", "serve", "--database", this.database, "--port", String(port), ...args];
    const node = await this.keep(
      start(command, this.home, "debug", { TOOLTRAIL_LOG: "error", ...variables }),
    );
    await expect.poll(async () => (await fetch(`${node.url}/healthz`)).status).toBe(200);
    return node;
  }

  async admin(...args) {
    return (
      await succeed(run(this.home, ["hub", ...args], { TOOLTRAIL_HUB_DATABASE: this.database }))
    ).trim();
  }

  async member(name, ...args) {
    return new Machine(this, name, await this.admin("invite", name, ...args));
  }

  sql(text) {
    return sql(this.database, text);
  }

  /** The bytes that the hub has of a transcript. */
  stored(id) {
    const hex = this.sql(
      `select encode(string_agg(bytes, '' order by start), 'hex') from chunks where transcript = '${id}'`,
    );
    return Buffer.from(hex, "hex").toString();
  }

  sessions() {
    return this.sql("select id from sessions order by id").split("\n").filter(Boolean);
  }
}

/** A body that is not bytes is sent as JSON. */
export function request(node, token, method, path, body) {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  return fetch(node.url + path, {
    method,
    headers,
    redirect: "manual",
    body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });
}

export async function listed(node, token) {
  const { sessions } = await (await request(node, token, "GET", "/api/sessions")).json();
  return sessions.map((session) => session.id).sort();
}

export const test = base.extend({
  postgres: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const postgres = await new Postgres().start();
      await use(postgres);
      await postgres.stop();
    },
    { scope: "worker" },
  ],
  hub: async ({ app, page, postgres }, use) => {
    const hub = new Hub(dirname(app.home), postgres);
    // A node warns if nobody can sign in.
    await hub.admin("invite", "operator");
    await use(hub);
    await page.close();
    await Promise.all(hub.processes.map((process) => process.stop()));
  },
});
