// `<tool-trail>` shows the same transcript view as our own page does, inside someone else's page.

import { signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { SessionContext } from "../session/context";
import { Session } from "../session/Session";
import { ViewState } from "../session/ViewState";
import { TranscriptView } from "../transcript/TranscriptView";
import { Toast } from "../widgets/toast";
import type { Card } from "../wire";
import { lang, vocabularies } from "../words";
import { AnswerDelivery, dispatchOrThrow } from "./AnswerDelivery";
import { CustomCardBody } from "./CustomCardBody";
import { Transcript } from "./index";
import { type Message, MessageFeeder } from "./messages";
import type { Renderer, ToolCall } from "./renderer";
import { sharedStyleSheet } from "./styleSheet";
import { WasmSource } from "./WasmSource";

export type { Message, Renderer, ToolCall };

/** The `detail` of an `answer` event. */
export type Answer = {
  /** The approval's id, or the call's id if the approval has none. */
  id: string;
  call: string;
  approved: boolean;
  reason?: string;
  /** There is one answer for each question. It is null if the question was skipped. */
  answers?: (string | null)[];
};

type Chunk = string | Uint8Array | object;

const SETTABLE_PROPERTIES = ["setup", "sendAnswer", "renderers", "running", "messages"] as const;

/** A server has no DOM. This stand-in lets it import the module, which then does nothing. */
const BaseElement: typeof HTMLElement = globalThis.HTMLElement ?? class {};

function createTranscript(): Transcript {
  const transcript = new Transcript();
  transcript.groupPageSessions();
  return transcript;
}

export class ToolTrailElement extends BaseElement {
  static observedAttributes: string[] = ["lang", "expanded"];

  readonly #root: ShadowRoot = this.attachShadow({ mode: "open" });
  readonly #renderers = signal<Record<string, Renderer>>({});
  #transcript: Transcript = createTranscript();
  #delivery: AnswerDelivery<Answer> = this.#createDelivery();
  #sendAnswer: ((answer: Answer) => unknown) | undefined;
  #view: ViewState = new ViewState();
  /** This stops the updates of what is drawn. It is undefined while the element is not in a document. */
  #mount: AbortController | undefined;
  #setup: ((transcript: Transcript) => void) | undefined;
  /** This is undefined until `messages` have been fed to the current transcript. */
  #feeder: MessageFeeder | undefined;
  #messages: readonly Message[] = [];
  #isRunning = false;
  #isFeedScheduled = false;

  /** The transcript that is shown. You can feed it records, or give it plain calls. */
  get transcript(): Transcript {
    return this.#transcript;
  }

  /** A function that is given the current transcript and each new one, so that it can describe your tools. */
  get setup(): ((transcript: Transcript) => void) | undefined {
    return this.#setup;
  }
  set setup(setup: ((transcript: Transcript) => void) | undefined) {
    this.#setup = setup;
    setup?.(this.#transcript);
  }

  /** A function that sends each answer to your agent. If it throws or rejects, the card asks again. */
  get sendAnswer(): ((answer: Answer) => unknown) | undefined {
    return this.#sendAnswer;
  }
  set sendAnswer(sendAnswer: ((answer: Answer) => unknown) | undefined) {
    this.#sendAnswer = sendAnswer;
  }

  /** Your own cards, by the tool's name. A tool that has a built-in card of its own kind keeps that card. */
  get renderers(): Record<string, Renderer> {
    return this.#renderers.peek();
  }
  set renderers(renderers: Record<string, Renderer>) {
    this.#renderers.value = renderers ?? {};
  }

  /** The AI SDK's UI messages, or AG-UI's messages. Set this again at each change. */
  get messages(): readonly Message[] {
    return this.#messages;
  }
  set messages(messages: readonly Message[]) {
    this.#messages = messages ?? [];
    this.#scheduleFeed();
  }

  /** True while more of the last of `messages` is still to come. */
  get running(): boolean {
    return this.#isRunning;
  }
  set running(isRunning: boolean) {
    this.#isRunning = isRunning;
    if (this.#feeder) this.#scheduleFeed();
  }

  /** Shows a run as it arrives, after what is already shown. It rejects if the stream fails or has no known format. */
  async stream(source: Response | ReadableStream<Chunk> | AsyncIterable<Chunk>): Promise<void> {
    const delivery = this.#delivery;
    const answerCount = delivery.answerCount;
    try {
      await this.#read(source);
    } catch (error) {
      delivery.takeBack(error);
      throw error;
    }
    // A run takes the answers that were given before it, so any that is left was not delivered.
    if (delivery.answerCount === answerCount) delivery.takeBack("the response has no run");
  }

  async #read(source: Response | ReadableStream<Chunk> | AsyncIterable<Chunk>): Promise<void> {
    if (source instanceof Response && !source.ok) {
      throw new Error(`tooltrail: the response is ${source.status}`);
    }
    const transcript = this.#transcript;
    const chunks = source instanceof Response ? source.body : source;
    try {
      if (chunks instanceof ReadableStream) {
        // Not every browser can iterate over a stream, so it is piped.
        await chunks.pipeTo(new WritableStream<Chunk>({ write: (chunk) => transcript.feed(chunk) }));
      } else if (chunks) {
        for await (const chunk of chunks) transcript.feed(chunk);
      }
    } finally {
      // The last line is read only once it has ended.
      transcript.feed("\n");
      transcript.finish();
    }
    transcript.check();
  }

  /** Starts again with a new, empty transcript. */
  clear(): void {
    this.#transcript = createTranscript();
    this.#delivery = this.#createDelivery();
    this.#feeder = undefined;
    this.#view = new ViewState();
    this.#setup?.(this.#transcript);
    this.#remount();
  }

  /** @internal */
  connectedCallback(): void {
    // A property that was set before the element was defined hides its setter, so it is removed and set again.
    for (const name of SETTABLE_PROPERTIES) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#remount();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#remount();
  }

  /** @internal */
  attributeChangedCallback(): void {
    if (this.#mount) this.#remount();
  }

  #createDelivery(): AnswerDelivery<Answer> {
    return new AnswerDelivery(this.#transcript, (detail: Answer) => {
      dispatchOrThrow(this, new CustomEvent("answer", { detail, bubbles: true, composed: true }));
      return this.#sendAnswer?.(detail);
    });
  }

  /** Waits for a microtask, so that `messages` and `running` take effect together if they are set together. */
  #scheduleFeed(): void {
    if (this.#isFeedScheduled) return;
    this.#isFeedScheduled = true;
    queueMicrotask(() => {
      this.#isFeedScheduled = false;
      if (this.#feedMessages()) return;
      // Earlier messages were rewritten. A transcript can only grow, so they all go into a new one.
      this.clear();
      this.#feedMessages();
    });
  }

  #feedMessages(): boolean {
    if (!this.#feeder) this.#feeder = new MessageFeeder(this.#transcript);
    return this.#feeder.feed(this.#messages, this.#isRunning);
  }

  /** Removes what is drawn, and draws it afresh if the element is in a document. */
  #remount(): void {
    this.#mount?.abort();
    this.#mount = this.isConnected ? new AbortController() : undefined;
    render(null, this.#root);
    if (!this.#mount) return;

    const transcript = this.#transcript;
    const languageTag = this.closest("[lang]")?.getAttribute("lang") ?? "";
    lang.value = languageTag.startsWith("zh") ? "zh" : "en";
    if (!vocabularies[lang.value]) vocabularies[lang.value] = transcript.send("words", [], lang.value);
    this.#root.adoptedStyleSheets = [sharedStyleSheet()];
    this.#view.groupsStartOpen.value = this.hasAttribute("expanded");

    const delivery = this.#delivery;
    const source = new WasmSource(transcript, lang.value, (askId, answer) => delivery.deliver(askId, answer));
    const session = new Session(source, this.#view, {
      renderCustomBody: (card) => this.#renderCustomBody(card, transcript),
    });
    session.follow(this.#mount.signal);
    render(
      <SessionContext.Provider value={session}>
        <div class="element">
          <TranscriptView />
          <Toast />
        </div>
      </SessionContext.Provider>,
      this.#root,
    );
  }

  #renderCustomBody(card: Card, transcript: Transcript): JSX.Element | null {
    for (const [name, renderer] of Object.entries(this.#renderers.value)) {
      // An MCP tool's full name ends in two underscores and its own name.
      if (card.tool !== name && !card.tool?.endsWith(`__${name}`)) continue;
      if (!renderer) return null;
      return <CustomCardBody element={this} transcript={transcript} card={card} renderer={renderer} />;
    }
    return null;
  }
}

if (globalThis.customElements && !customElements.get("tool-trail")) {
  customElements.define("tool-trail", ToolTrailElement);
}

declare global {
  interface HTMLElementTagNameMap {
    "tool-trail": ToolTrailElement;
  }
  interface HTMLElementEventMap {
    answer: CustomEvent<Answer>;
  }
}
