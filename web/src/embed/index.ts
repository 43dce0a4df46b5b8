// The package's main entry: the core, with no DOM.

import type { Card, Changes, Entry, Session } from "./views";
import { send } from "./wasm";

export type * from "./views";

export type Lang = "en" | "zh";
/** A call that the user rejected is `cancelled`. */
export type Ending = "success" | "error" | "cancelled" | "interrupted";

/** How a tool's card reads. In its texts, `{key}` stands for the input's value under that key. */
export type ToolRow = {
  /** Once it has succeeded. */
  title: string;
  /** Until then, if that differs. */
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
  /** It is a row that does not open to its input and output. */
  plain?: boolean;
};

const freeing = new FinalizationRegistry<number>((number) => send(number, "", "free", []));
const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
let made = 0;

/** One session, read as it arrives. It raises `change` whenever it is given something. */
export class Transcript extends EventTarget {
  readonly #number: number = ++made;

  constructor() {
    super();
    freeing.register(this, this.#number);
  }

  /** @internal */
  send<T>(method: string, args: unknown[] = [], lang: Lang = "en"): T {
    return send(this.#number, lang, method, args);
  }

  #tell(method: string, args: unknown[] = [], bytes?: Uint8Array): void {
    send(this.#number, "", method, args, bytes);
    this.dispatchEvent(new Event("change"));
  }

  /** Treats later calls of `name` as calls of the known tool `like`, such as `Bash`, `Read` or `Edit`. */
  mapTool(name: string, like: string): void {
    this.#tell("mapTool", [name, like]);
  }

  /** Gives words and an icon to the card of a tool that is like no known one. */
  describeTool(name: string, row: ToolRow): void {
    this.#tell("describeTool", [name, row]);
  }

  /** Tells each run of actions on a web page as one entry. */
  groupPageSessions(): void {
    this.#tell("groupPageSessions");
  }

  /** Takes `name` for a tool that acts on a web page. With no `verb`, each call has its own under `action`. */
  addPageTool(name: string, verb?: string): void {
    this.#tell("addPageTool", [name, verb ?? null]);
  }

  /** Reads more of a transcript or a stream. Text and bytes may end anywhere. An object is one whole record. */
  feed(more: string | Uint8Array | object): void {
    const text =
      typeof more === "string" ? more : more instanceof Uint8Array ? "" : `${JSON.stringify(more)}\n`;
    this.#tell("feed", [], more instanceof Uint8Array ? more : new TextEncoder().encode(text));
  }

  /** Says that nothing more is on its way, so that a call with no result was interrupted. */
  finish(): void {
    this.#tell("finish");
  }

  /** Throws unless what has been fed is of a known format. */
  check(): void {
    this.send("check");
  }

  /** Starts a turn with what the user wrote. */
  prompt(text: string): void {
    this.#tell("prompt", [text]);
  }

  /** Adds to the agent's reply, which is Markdown. */
  reply(text: string): void {
    this.#tell("reply", [text]);
  }

  /** Adds to the agent's reasoning. */
  think(text: string): void {
    this.#tell("think", [text]);
  }

  /** Starts a call, or replaces the input of the one with this `id`. */
  call(id: string, name: string, input?: unknown): void {
    this.#tell("call", [id, name, asText(input ?? {})]);
  }

  /** Says that a call waits for an approval. */
  ask(id: string, approval: string = id): void {
    this.#tell("ask", [id, approval]);
  }

  result(id: string, ending: Ending, output?: unknown): void {
    this.#tell("result", [id, ending, asText(output)]);
  }

  endTurn(ending: Ending = "success"): void {
    this.#tell("endTurn", [ending]);
  }

  /** Puts your own words in the place of the summary of the group that a call is in. */
  heading(id: string, text: string): void {
    this.#tell("heading", [id, text]);
  }

  /** Names the element that a page tool's call acted on. `area` is its left, top, width and height. */
  capture(id: string, name: string, area?: [number, number, number, number]): void {
    this.#tell("capture", [id, name, area ?? null]);
  }

  /** Tells what the last turn did to one file, which corrects what was guessed from its calls. */
  ledger(path: string, op: "create" | "edit" | "delete", added: number, removed: number): void {
    this.#tell("ledger", [path, op, added, removed]);
  }

  session(lang?: Lang): Session {
    return this.send("session", [], lang);
  }

  entries(lang?: Lang): Entry[] {
    return this.send("entries", [], lang);
  }

  /** How the entries differ from the last time that this was called. */
  changes(lang?: Lang): Changes {
    return this.send("changes", [], lang);
  }

  card(id: string, lang?: Lang): Card | null {
    return this.send("card", [id], lang);
  }
}
