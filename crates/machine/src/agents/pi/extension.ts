// Written by `tooltrail hooks install`. `tooltrail hooks uninstall` removes it.
// It lets tooltrail send pi a prompt and, if GATE is true, has pi ask before it changes anything.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const PROGRAM: string = "{program}";
const GATE: boolean = false;
const READS: string[] = ["read", "grep", "find", "ls"];

type Reply = { allow?: boolean; reason?: string; prompt?: string; stop?: boolean };

/** If tooltrail is gone, nothing is ever heard. */
function start(ctx: ExtensionContext, call: object | undefined, hear: (reply: Reply) => void): ChildProcess {
  const child = spawn(PROGRAM, ["hook", "pi"], { stdio: ["pipe", "pipe", "ignore"] });
  for (const part of [child, child.stdin]) part.on("error", () => {});
  const { sessionManager: manager } = ctx;
  child.stdin.write(`${JSON.stringify({ session: manager.getSessionId(), file: manager.getSessionFile(), call })}\n`);
  createInterface(child.stdout).on("line", (line: string) => hear(JSON.parse(line)));
  return child;
}

export default function (pi: ExtensionAPI): void {
  let listener: ChildProcess | undefined;

  pi.on("session_start", (_event, ctx) => {
    listener?.stdin?.end();
    if (!ctx.hasUI) return;
    listener = start(ctx, undefined, ({ prompt, stop }) => {
      if (prompt) pi.sendUserMessage(prompt, { deliverAs: "followUp" });
      if (stop) ctx.abort();
    });
  });
  pi.on("session_shutdown", () => void listener?.stdin?.end());

  pi.on("tool_call", async (event, ctx) => {
    if (!GATE || !ctx.hasUI || READS.includes(event.toolName)) return undefined;
    const dialog = new AbortController();
    let child: ChildProcess | undefined;
    const { allow, reason } = await new Promise<Reply>((decide) => {
      child = start(ctx, event, decide);
      const signal = AbortSignal.any([dialog.signal, ctx.signal ?? dialog.signal]);
      ctx.ui
        .confirm(`Allow ${event.toolName}?`, JSON.stringify(event.input, null, 2), { signal })
        .then((allow: boolean) => decide({ allow }), () => decide({}));
    });
    dialog.abort();
    child?.stdin?.end();
    return allow === true ? undefined : { block: true, reason: reason ?? "{rejected}" };
  });
}
