// A transcript in WebAssembly, as the source of the page's own list.

import type { Link, Source } from "../source/source";
import type { Answer, Loaded, Update } from "../wire";
import type { Lang, Transcript } from "./index";

export class TranscriptSource implements Source {
  constructor(
    private readonly transcript: Transcript,
    private readonly lang: Lang,
    private readonly answered: (detail: unknown) => void,
  ) {}

  /** However many changes come, it draws once a frame. */
  follow(update: (update: Update) => void, link: (link: Link) => void, stop: AbortSignal): void {
    let frame = 0;
    const draw = (): void => {
      frame = 0;
      if (!stop.aborted) update(this.transcript.send("update", [], this.lang));
    };
    const schedule = (): void => {
      if (frame === 0) frame = requestAnimationFrame(draw);
    };
    this.transcript.addEventListener("change", schedule, { signal: stop });
    this.transcript.send("redraw");
    draw();
    link({ state: "open" });
  }

  async load(keys: string[]): Promise<Loaded[]> {
    return this.transcript.send("load", [keys], this.lang);
  }

  async answer(ask: string, answer: Answer): Promise<void> {
    const detail = this.transcript.send("answer", [ask, answer]);
    this.transcript.dispatchEvent(new Event("change"));
    if (detail) this.answered(detail);
  }
}
