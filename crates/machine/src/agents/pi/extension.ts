// Written by `tooltrail hooks install`. `tooltrail hooks uninstall` removes it.
// It lets tooltrail send pi a prompt and, if GATE is true, has pi ask before it changes anything.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const PROGRAM: string = "{program}";
const GATE: boolean = false;
const READS: string[] = ["read", "grep", "find", "ls"];
const CHECK_EVERY_MS: number = 100;
/** pi still says that it is idle for a moment after it has been given a prompt. */
const LONGEST_START_MS: number = 2000;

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

/**
 * Takes prompts and stops, until the returned function is called. A prompt is held here while pi is
 * busy, because stopping pi empties its own queue.
 */
function listen(pi: ExtensionAPI, ctx: ExtensionContext): () => void {
  const queue: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  let startingUntil = 0;

  function deliver(): void {
    clearTimeout(timer);
    if (!ctx.isIdle()) {
      startingUntil = 0;
    } else if (performance.now() >= startingUntil) {
      const prompt = queue.shift();
      if (prompt !== undefined) {
        startingUntil = performance.now() + LONGEST_START_MS;
        pi.sendUserMessage(prompt, { deliverAs: "followUp" });
        report();
      }
    }
    if (queue.length > 0 || performance.now() < startingUntil) timer = setTimeout(deliver, CHECK_EVERY_MS);
  }

  function report(): void {
    child.stdin?.write(`${JSON.stringify({ queue })}\n`);
  }

  let isOpen = true;
  const child = start(ctx, undefined, ({ prompt, stop }) => {
    if (!isOpen) return;
    if (stop) ctx.abort();
    if (prompt) {
      queue.push(prompt);
      deliver();
      report();
    }
  });

  return () => {
    isOpen = false;
    clearTimeout(timer);
    child.stdin?.end();
    // What pi has not read is left in its editor, as pi does with its own queue.
    if (queue.length > 0) ctx.ui.setEditorText([...queue, ctx.ui.getEditorText()].join("\n\n").trim());
  };
}

export default function (pi: ExtensionAPI): void {
  let stopListening: (() => void) | undefined;

  pi.on("session_start", (_event, ctx) => {
    stopListening?.();
    stopListening = ctx.hasUI ? listen(pi, ctx) : undefined;
  });
  pi.on("session_shutdown", () => {
    stopListening?.();
    stopListening = undefined;
  });

  pi.on("tool_call", async (event, ctx) => {
    if (!GATE || !ctx.hasUI || READS.includes(event.toolName)) return undefined;
    const dialog = new AbortController();
    let child: ChildProcess | undefined;
    const { allow, reason } = await new Promise<Reply>((decide) => {
      child = start(ctx, event, decide);
      const signal = AbortSignal.any([dialog.signal, ctx.signal ?? dialog.signal]);
      ctx.ui
        .confirm(`Approve ${event.toolName}?`, JSON.stringify(event.input, null, 2), { signal })
        .then((allow: boolean) => decide({ allow }), () => decide({}));
    });
    dialog.abort();
    child?.stdin?.end();
    if (allow === true) return undefined;
    // A stop closes the dialog as a "no" does, but nobody has rejected the call.
    return { block: true, reason: reason ?? (ctx.signal?.aborted ? "Operation aborted" : "{rejected}") };
  });
}
