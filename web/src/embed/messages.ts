// Feeds a transcript from the list of messages that an app keeps. The app gives the whole list each time,
// so this works out what is new, and feeds that as chunks of the AI SDK's stream.

import type { Transcript } from "./index";
import { parseJsonOr } from "./json";

/** A part of the AI SDK's `UIMessage`. */
type MessagePart = {
  type: string;
  text?: string;
  toolCallId?: string;
  toolName?: string;
  state?: string;
  input?: unknown;
  output?: unknown;
  errorText?: string;
  preliminary?: boolean;
  approval?: { id: string; approved?: boolean };
};

/** The AI SDK's `UIMessage`, or AG-UI's `Message`. */
export type Message = {
  id?: string;
  role: string;
  parts?: readonly { type: string }[];
  content?: unknown;
  toolCalls?: readonly { id: string; function: { name: string; arguments: string } }[];
  toolCallId?: string;
  error?: string;
};

/** A message as it was last fed. `snapshots` has a string for each part: its text, or the state of its call. */
type FedMessage = { message: Message; snapshots: string[] };

const AGENT_ROLES = ["assistant", "tool", "reasoning"];
/** The type of a tool's part is this prefix followed by the tool's name. */
const TOOL_TYPE_PREFIX = "tool-";
/** The type that is given to the part for an AG-UI tool message, which has a call's result but not its input. */
const RESULT_ONLY_TYPE = "result";

/** Returns the parts of an AI SDK message. An AG-UI message is converted to the same form. */
function partsOf(message: Message): readonly MessagePart[] {
  if (message.parts) return message.parts;
  if (message.role === "tool") return [agUiResultPart(message)];
  return [...agUiTextParts(message), ...agUiCallParts(message)];
}

function agUiResultPart({ toolCallId, content, error }: Message): MessagePart {
  const state = error ? "output-error" : "output-available";
  return { type: RESULT_ONLY_TYPE, toolCallId, state, output: content, errorText: error };
}

function agUiTextParts({ role, content }: Message): MessagePart[] {
  if (Array.isArray(content)) return content;
  const type = role === "reasoning" ? "reasoning" : "text";
  return [{ type, text: typeof content === "string" ? content : "" }];
}

function agUiCallParts({ toolCalls = [] }: Message): MessagePart[] {
  return toolCalls.map((call) => {
    // The arguments are not valid JSON until all of them have arrived.
    const input = parseJsonOr(call.function.arguments, undefined);
    const state = input === undefined ? "input-streaming" : "input-available";
    return { type: TOOL_TYPE_PREFIX + call.function.name, toolCallId: call.id, input, state };
  });
}

/** Returns a string that changes whenever the call's part has something new to feed. */
function snapshotOfCall({ state, input, output, preliminary }: MessagePart): string {
  const changesWithinState = state === "input-streaming" || preliminary;
  return changesWithinState ? JSON.stringify([state, input, output]) : (state ?? "");
}

/** Each `feed` method returns false if something that was already fed has been rewritten or removed. */
export class MessageFeeder {
  readonly #fed: FedMessage[] = [];
  #isRunOpen = false;

  constructor(private readonly transcript: Transcript) {}

  /** Feeds what is new in `messages`. If this returns false, they need a new transcript and a new feeder. */
  feed(messages: readonly Message[], isRunning: boolean): boolean {
    if (!this.#continuesFedMessages(messages)) return false;

    // The last message that was fed may have grown since, so it is looked at again.
    const firstToFeed = Math.max(this.#fed.length - 1, 0);
    for (const [offset, message] of messages.slice(firstToFeed).entries()) {
      const index = firstToFeed + offset;
      const snapshots = this.#fed[index]?.snapshots ?? [];
      if (!this.#feedMessage(message, snapshots)) return false;
      this.#fed[index] = { message, snapshots };
    }

    if (isRunning) {
      // Feeding nothing still tells the transcript that more is to come.
      this.transcript.feed("");
    } else {
      this.#setRunOpen(false);
      this.transcript.finish();
    }
    return true;
  }

  /** Returns true if `messages` starts with those that were fed. Only the last of those may have changed. */
  #continuesFedMessages(messages: readonly Message[]): boolean {
    for (const [index, { message: before }] of this.#fed.entries()) {
      const now = messages[index];
      if (now === before) continue;
      if (now === undefined || now.id !== before.id) return false;
      const isLast = index === this.#fed.length - 1;
      if (!isLast && JSON.stringify(now) !== JSON.stringify(before)) return false;
    }
    return true;
  }

  #setRunOpen(isOpen: boolean): void {
    if (isOpen !== this.#isRunOpen) this.transcript.feed({ type: isOpen ? "start" : "finish" });
    this.#isRunOpen = isOpen;
  }

  #sendChunk(chunk: object): void {
    this.#setRunOpen(true);
    this.transcript.feed(chunk);
  }

  #feedMessage(message: Message, snapshots: string[]): boolean {
    const parts = partsOf(message);
    if (message.role === "user") return this.#feedPrompt(parts, snapshots);
    if (!AGENT_ROLES.includes(message.role)) return true;
    if (parts.length < snapshots.length) return false;

    for (const [index, part] of parts.entries()) {
      if (part.type === "text" || part.type === "reasoning") {
        if (!this.#feedText(part, index, snapshots)) return false;
      } else {
        const snapshot = snapshotOfCall(part);
        if (part.toolCallId && snapshot !== snapshots[index]) this.#sendCall(part);
        snapshots[index] = snapshot;
      }
    }
    return true;
  }

  /** A prompt is fed whole, so it has only one snapshot and cannot grow. */
  #feedPrompt(parts: readonly MessagePart[], snapshots: string[]): boolean {
    const textParts = parts.filter((part) => part.type === "text");
    const text = textParts.map((part) => part.text).join("\n");
    if (snapshots.length > 0) return snapshots[0] === text;
    this.#setRunOpen(false);
    this.transcript.prompt(text);
    snapshots.push(text);
    return true;
  }

  #feedText({ type, text = "" }: MessagePart, index: number, snapshots: string[]): boolean {
    const fedText = snapshots[index];
    if (text === fedText) return true;
    if (fedText === undefined) {
      this.#sendChunk({ type: `${type}-start` });
    } else {
      // Text can only be added at the end of the last part.
      const isLastPart = index === snapshots.length - 1;
      if (!isLastPart || !text.startsWith(fedText)) return false;
    }
    this.#sendChunk({ type: `${type}-delta`, delta: text.slice(fedText?.length ?? 0) });
    snapshots[index] = text;
    return true;
  }

  #sendCall(part: MessagePart): void {
    const { type, toolCallId, state, input, approval, output, errorText, preliminary } = part;
    const toolName = part.toolName ?? type.slice(TOOL_TYPE_PREFIX.length);
    if (state === "input-streaming") {
      this.#sendChunk({ type: "tool-input-start", toolCallId, toolName });
      this.#sendChunk({ type: "tool-input-delta", toolCallId, inputTextDelta: JSON.stringify(input) ?? "" });
      return;
    }

    if (type !== RESULT_ONLY_TYPE)
      this.#sendChunk({ type: "tool-input-available", toolCallId, toolName, input });

    if (state === "approval-requested") {
      this.#sendChunk({ type: "tool-approval-request", toolCallId, approvalId: approval?.id });
    } else if (state === "approval-responded" && approval?.approved) {
      // The stream has no chunk for an approval. A preliminary output shows that the call is now running.
      this.#sendChunk({ type: "tool-output-available", toolCallId, preliminary: true });
    } else if (state === "approval-responded") {
      this.#sendChunk({ type: "tool-output-denied", toolCallId });
    } else if (state?.startsWith("output-")) {
      this.#sendChunk({ type: `tool-${state}`, toolCallId, output, errorText, preliminary });
    }
  }
}
