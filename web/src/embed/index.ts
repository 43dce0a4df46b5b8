// The package's main entry. It offers the core's transcript, and needs no DOM.

import type { Card, Changes, Entry, Session } from "./views";
import { callWasm } from "./wasm";

export type * from "./views";

export type Lang = "en" | "zh";
/** A call that the user rejected is `cancelled`. */
export type Ending = "success" | "error" | "cancelled" | "interrupted";

/** The words and the icon of a tool's card. In each text, `{key}` stands for the input's value under that key. */
export type ToolRow = {
  /** The title once the call has succeeded. */
  title: string;
  /** The title until the call has succeeded, if that differs. */
  running?: string;
  subtitle?: string;
  icon?:
    | "terminal"
    | "code"
    | "file"
    | "edit"
    | "folder"
    | "search"
    | "globe"
    | "agent"
    | "list"
    | "plan"
    | "question"
    | "spark"
    | "image"
    | "plug"
    | "thought"
    | "tool";
  /** True if the card is only a row, which does not open to show the input and output. */
  plain?: boolean;
};

/** Frees a transcript's memory in the WebAssembly once JavaScript has collected the transcript. */
const finalizer = new FinalizationRegistry<number>((id) => callWasm(id, "", "free", []));

let transcriptCount = 0;

function nextTranscriptId(): number {
  transcriptCount += 1;
  return transcriptCount;
}

function toText(value: unknown): string {
  if (typeof value === "string") return value;
  return JSON.stringify(value, null, 2) ?? "";
}

function toBytes(chunk: string | Uint8Array | object): Uint8Array {
  if (chunk instanceof Uint8Array) return chunk;
  const text = typeof chunk === "string" ? chunk : `${JSON.stringify(chunk)}\n`;
  return new TextEncoder().encode(text);
}

/** One session, read as it arrives. It raises `change` whenever it is given something. */
export class Transcript extends EventTarget {
  readonly #id: number = nextTranscriptId();

  constructor() {
    super();
    finalizer.register(this, this.#id);
  }

  /**
   * Calls a method of the core, and returns its result.
   * @internal
   */
  send<T>(method: string, args: unknown[] = [], lang: Lang = "en"): T {
    return callWasm(this.#id, lang, method, args);
  }

  /** Calls a method that changes the transcript, and raises `change`. */
  #change(method: string, args: unknown[] = [], bytes?: Uint8Array): void {
    callWasm(this.#id, "", method, args, bytes);
    this.dispatchEvent(new Event("change"));
  }

  /** Treats later calls of `name` as calls of the known tool `like`, such as `Bash`, `Read` or `Edit`. */
  mapTool(name: string, like: string): void {
    this.#change("mapTool", [name, like]);
  }

  /** Sets the words and the icon for a tool that is not like any known tool. */
  describeTool(name: string, row: ToolRow): void {
    this.#change("describeTool", [name, row]);
  }

  /** Shows each run of actions in a browser as one entry. */
  groupPageSessions(): void {
    this.#change("groupPageSessions");
  }

  /** Treats `name` as a browser tool. Without a `verb`, each call gives its own in its input's `action`. */
  addPageTool(name: string, verb?: string): void {
    this.#change("addPageTool", [name, verb ?? null]);
  }

  /** Reads more of a transcript or a stream. Text and bytes may end anywhere. An object is one whole record. */
  feed(more: string | Uint8Array | object): void {
    this.#change("feed", [], toBytes(more));
  }

  /** Says that nothing more will come. A call that has no result then counts as interrupted. */
  finish(): void {
    this.#change("finish");
  }

  /** Throws unless what has been fed is of a known format. */
  check(): void {
    this.send("check");
  }

  /** Starts a turn with what the user wrote. */
  prompt(text: string): void {
    this.#change("prompt", [text]);
  }

  /** Adds to the agent's reply, which is Markdown. */
  reply(text: string): void {
    this.#change("reply", [text]);
  }

  /** Adds to the agent's reasoning. */
  think(text: string): void {
    this.#change("think", [text]);
  }

  /** Starts a call, or replaces the input of the one with this `id`. */
  call(id: string, name: string, input?: unknown): void {
    this.#change("call", [id, name, toText(input ?? {})]);
  }

  /** Says that a call waits for an approval. Each use asks anew, even if the call was answered before. */
  ask(id: string, approval: string = id): void {
    this.#change("ask", [id, approval]);
  }

  result(id: string, ending: Ending, output?: unknown): void {
    this.#change("result", [id, ending, toText(output)]);
  }

  endTurn(ending: Ending = "success"): void {
    this.#change("endTurn", [ending]);
  }

  /** Replaces the summary of the group that holds the call `id` with your own words. */
  heading(id: string, text: string): void {
    this.#change("heading", [id, text]);
  }

  /** Names the element that a browser tool's call acted on. `area` is its left, top, width and height. */
  capture(id: string, name: string, area?: [number, number, number, number]): void {
    this.#change("capture", [id, name, area ?? null]);
  }

  /** Records what the last turn did to one file. This corrects what was guessed from its calls. */
  ledger(path: string, op: "create" | "edit" | "delete", added: number, removed: number): void {
    this.#change("ledger", [path, op, added, removed]);
  }

  session(lang?: Lang): Session {
    return this.send("session", [], lang);
  }

  entries(lang?: Lang): Entry[] {
    return this.send("entries", [], lang);
  }

  /** Returns how the entries have changed since this was last called. */
  changes(lang?: Lang): Changes {
    return this.send("changes", [], lang);
  }

  card(id: string, lang?: Lang): Card | null {
    return this.send("card", [id], lang);
  }
}
