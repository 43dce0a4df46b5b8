// A real PostgreSQL server in a scratch folder.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "../binary.js";

export class Postgres {
  count = 0;

  async start(args = ["-c", "fsync=off"]) {
    this.script = spawn(join(ROOT, "scripts/scratch-postgres"), args, { stdio: ["pipe", "pipe", "inherit"] });
    this.lines = createInterface(this.script.stdout)[Symbol.asyncIterator]();
    this.folder = (await this.lines.next()).value;
    if (!this.folder) throw new Error("PostgreSQL could not be started.");
    return this;
  }

  url(name) {
    return `postgres:///${name}?user=test&host=${this.folder}`;
  }

  /** Returns the new database's URL. */
  createDatabase() {
    const name = `hub_${++this.count}`;
    sql(this.url("postgres"), `create database ${name}`);
    return this.url(name);
  }

  async crashAndRestart() {
    this.script.stdin.write("\n");
    await this.lines.next();
  }

  async stop() {
    this.script.stdin.end();
    await once(this.script, "exit");
  }
}

export const PSQL_OPTIONS = ["-XqAt", "-v", "ON_ERROR_STOP=1"];

export function sql(url, input) {
  return execFileSync("psql", [...PSQL_OPTIONS, url], { input, encoding: "utf8", maxBuffer: 1e9 }).trim();
}

/** All that the database holds, with its bytes decoded. */
export function dump(url) {
  const text = execFileSync("pg_dump", [url], { encoding: "utf8", maxBuffer: 1e9 });
  return text.replace(/\\\\x([0-9a-f]+)/g, (_, hex) => Buffer.from(hex, "hex").toString());
}
