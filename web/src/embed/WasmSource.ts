// Lets the page's own transcript view draw a transcript that is held in WebAssembly.

import type { Connection, KeyPath, Source } from "../source/source";
import type { Answer, Loaded, Update } from "../wire";
import type { Lang, Transcript } from "./index";

export class WasmSource implements Source {
  constructor(
    private readonly transcript: Transcript,
    private readonly lang: Lang,
    private readonly deliver: (askId: string, answer: Answer) => Promise<void>,
  ) {}

  /** However many changes come, there is at most one update in each frame. */
  follow(
    onUpdate: (update: Update) => void,
    onConnection: (connection: Connection) => void,
    stop: AbortSignal,
  ): void {
    const { transcript, lang } = this;
    let isUpdateScheduled = false;

    function sendUpdate(): void {
      isUpdateScheduled = false;
      if (!stop.aborted) onUpdate(transcript.send("update", [], lang));
    }

    function scheduleUpdate(): void {
      if (isUpdateScheduled) return;
      isUpdateScheduled = true;
      requestAnimationFrame(sendUpdate);
    }

    transcript.addEventListener("change", scheduleUpdate, { signal: stop });
    // This makes the next update hold the whole outline, and not only what has changed.
    transcript.send("redraw");
    sendUpdate();
    onConnection({ state: "open" });
  }

  async loadParts(keys: string[]): Promise<Loaded[]> {
    return this.transcript.send("load", [keys], this.lang);
  }

  async locateCall(callId: string): Promise<KeyPath | null> {
    return this.transcript.send("locateCall", [callId], this.lang);
  }

  answer(askId: string, answer: Answer): Promise<void> {
    return this.deliver(askId, answer);
  }
}
