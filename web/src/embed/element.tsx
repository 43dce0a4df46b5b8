// `<tool-trail>`: the page's own transcript, in someone else's page.

import { signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { Session, SessionContext } from "../session/Session";
import { Reading } from "../session/ViewState";
import chrome from "../styles/app.css?inline";
import base from "../styles/base.css?inline";
import pages from "../styles/browser.css?inline";
import cards from "../styles/cards.css?inline";
import code from "../styles/code.css?inline";
import entries from "../styles/entries.css?inline";
import { Transcript as List } from "../transcript/TranscriptView";
import { toast } from "../widgets/CopyButton";
import type { Card } from "../wire";
import { lang, vocabularies } from "../words";
import { Own } from "./CustomCardBody";
import frame from "./element.css?inline";
import { Transcript } from "./index";
import { type Message, Messages } from "./messages";
import { TranscriptSource } from "./WasmSource";

export type { Message };

/** An input or an output that is JSON has been parsed. */
export type ToolCall = { id: string; name: string; state: string; input: unknown; output: unknown };

/**
 * Draws a call's body, again at each change. It returns a node or text, or else draws into `container`
 * itself. `gone` is aborted once that has left the page.
 */
export type Renderer = (call: ToolCall, container: HTMLElement, gone: AbortSignal) => unknown;

/** The `detail` of an `answer` event. */
export type Answer = {
  /** The approval's id, or if it has none the call's. */
  id: string;
  call: string;
  approved: boolean;
  reason?: string;
  /** One for each question. A skipped one's is null. */
  answers?: (string | null)[];
};

type Chunk = string | Uint8Array | object;
const PROPERTIES = ["setup", "renderers", "running", "messages"] as const;

/** On a server there is no DOM, and importing this does nothing. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? class {};
let sheet: CSSStyleSheet | undefined;

export class ToolTrailElement extends Base {
  static observedAttributes: string[] = ["lang", "expanded"];

  readonly #root: ShadowRoot = this.attachShadow({ mode: "open" });
  readonly #renderers = signal<Record<string, Renderer>>({});
  #transcript: Transcript = this.#fresh();
  #reading: Reading = new Reading(false, false);
  #drawing: AbortController | undefined;
  #setup: ((transcript: Transcript) => void) | undefined;
  #list: Messages | undefined;
  #messages: readonly Message[] = [];
  #isRunning = false;
  #isDue = false;

  /** What is shown. It can be fed, and told of plain calls. */
  get transcript(): Transcript {
    return this.#transcript;
  }

  /** It is given this transcript and each new one, to name tools in. */
  get setup(): ((transcript: Transcript) => void) | undefined {
    return this.#setup;
  }
  set setup(setup: ((transcript: Transcript) => void) | undefined) {
    this.#setup = setup;
    setup?.(this.#transcript);
  }

  /** By the tool's name. A tool that has a card of its own kind keeps that. */
  get renderers(): Record<string, Renderer> {
    return this.#renderers.peek();
  }
  set renderers(renderers: Record<string, Renderer>) {
    this.#renderers.value = renderers ?? {};
  }

  /** The AI SDK's UI messages, or AG-UI's. Set it again at each change. */
  get messages(): readonly Message[] {
    return this.#messages;
  }
  set messages(messages: readonly Message[]) {
    this.#messages = messages ?? [];
    this.#takeMessages();
  }

  /** Whether more of the last of `messages` is on its way. */
  get running(): boolean {
    return this.#isRunning;
  }
  set running(isRunning: boolean) {
    this.#isRunning = isRunning;
    if (this.#list) this.#takeMessages();
  }

  /** Shows a run as it comes, after all that is there. It rejects if the stream fails or is of no known format. */
  async stream(source: Response | ReadableStream<Chunk> | AsyncIterable<Chunk>): Promise<void> {
    if (source instanceof Response && !source.ok)
      throw new Error(`tooltrail: the response is ${source.status}`);
    const [transcript, chunks] = [this.#transcript, source instanceof Response ? source.body : source];
    try {
      if (chunks instanceof ReadableStream) {
        // Not every browser can iterate a stream.
        await chunks.pipeTo(new WritableStream<Chunk>({ write: (chunk) => transcript.feed(chunk) }));
      } else for await (const chunk of chunks ?? []) transcript.feed(chunk);
    } finally {
      transcript.feed("\n");
      transcript.finish();
    }
    transcript.check();
  }

  /** Starts again with a new, empty transcript. */
  clear(): void {
    [this.#transcript, this.#list] = [this.#fresh(), undefined];
    this.#reading = new Reading(false, false);
    this.#setup?.(this.#transcript);
    this.#draw();
  }

  /** @internal */
  connectedCallback(): void {
    // What was set before the element was defined hides its setters.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name as "setup"];
      Object.assign(this, { [name]: value });
    }
    this.#draw();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#draw();
  }

  /** @internal */
  attributeChangedCallback(): void {
    if (this.#drawing) this.#draw();
  }

  #fresh(): Transcript {
    const transcript = new Transcript();
    transcript.groupPageSessions();
    return transcript;
  }

  /** Properties that are set together are taken together. */
  #takeMessages(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      for (const isLastTry of [false, true]) {
        this.#list ??= new Messages(this.#transcript);
        if (this.#list.tell(this.#messages, this.#isRunning) || isLastTry) return;
        this.clear();
      }
    });
  }

  #draw(): void {
    this.#drawing?.abort();
    this.#drawing = this.isConnected ? new AbortController() : undefined;
    render(null, this.#root);
    if (!this.#drawing) return;
    const transcript = this.#transcript;
    lang.value = this.closest("[lang]")?.getAttribute("lang")?.startsWith("zh") ? "zh" : "en";
    vocabularies[lang.value] ??= transcript.send("words", [], lang.value);
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync([base, chrome, entries, cards, pages, code, frame].join("\n"));
    }
    this.#root.adoptedStyleSheets = [sheet];
    this.#reading.unfoldAll.value = this.hasAttribute("expanded");
    const answered = (detail: unknown): void =>
      void this.dispatchEvent(new CustomEvent("answer", { detail, bubbles: true, composed: true }));
    const draw = (card: Card): JSX.Element | null => {
      const renderer = Object.entries(this.#renderers.value).find(
        ([name]) => card.tool === name || card.tool?.endsWith(`__${name}`),
      )?.[1];
      return renderer ? <Own element={this} transcript={transcript} card={card} renderer={renderer} /> : null;
    };
    const session = new Session(new TranscriptSource(transcript, lang.value, answered), this.#reading, {
      draw,
    });
    session.follow(this.#drawing.signal);
    render(
      <SessionContext.Provider value={session}>
        <div class="element">
          <List />
          <output class="toast">{toast}</output>
        </div>
      </SessionContext.Provider>,
      this.#root,
    );
  }
}

if (globalThis.customElements && !customElements.get("tool-trail"))
  customElements.define("tool-trail", ToolTrailElement);

declare global {
  interface HTMLElementTagNameMap {
    "tool-trail": ToolTrailElement;
  }
  interface HTMLElementEventMap {
    answer: CustomEvent<Answer>;
  }
}
