// Starts the real binary, with a scratch home and no other variable but the PATH.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { text } from "node:stream/consumers";

export const ROOT = resolve(import.meta.dirname, "../..");

export function binary(profile = "debug") {
  return join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), profile, "tooltrail");
}

/** The system's Chromium, or the one that `CHROMIUM` names. */
export function chromiumPath() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  return process.env.CHROMIUM ?? onPath.find(existsSync);
}

/** A test can put programs of its own in the home's `bin`. */
export function environmentOf(home) {
  return { HOME: home, PATH: [join(home, "bin"), process.env.PATH].join(delimiter) };
}

/** Resolves once the server has printed its address. */
export function start(args, home, profile, variables = {}) {
  const child = spawn(binary(profile), args, {
    env: { ...environmentOf(home), ...variables },
    cwd: home,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = new Promise((done) => child.once("exit", done));
  const stop = () => {
    child.kill();
    return ended;
  };
  return new Promise((done, fail) => {
    child.stdout.once("data", (line) =>
      done({ url: String(line).trim(), stop, ended, child, stdin: child.stdin }),
    );
    ended.then((code) => fail(new Error(`tooltrail ${args.join(" ")} exited with ${code}`)));
  });
}

/** Starts Claude Code's hook. `decision` is what it prints, or null. */
export function hook(app, command, more = {}) {
  const child = spawn(app.program ?? binary(), ["hook", "claude"], { env: { HOME: app.home } });
  const event = { hook_event_name: "PermissionRequest", session_id: "s", transcript_path: app.file };
  child.stdin.end(JSON.stringify({ ...event, tool_name: "Bash", tool_input: { command }, ...more }));
  const decision = text(child.stdout).then((said) =>
    said ? JSON.parse(said).hookSpecificOutput.decision : null,
  );
  return { child, decision };
}
