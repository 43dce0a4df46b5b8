// Feeds a transcript from the list of messages that an app keeps. The app gives the whole list each time,
// so this works out what is new, and feeds that as chunks of the AI SDK's stream.

import type { Transcript } from "./index";
import { parseJsonOr } from "./json";

/** The request to approve a call, with its response once there is one. */
type Approval = {
  id: string;
  requestReason?: string;
  isAutomatic?: boolean;
  approved?: boolean;
  reason?: string;
};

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
  approval?: Approval;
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

const AGENT_ROLES = ["assistant", "reasoning"];
/** The type of a tool's part is this prefix followed by the tool's name. */
const TOOL_TYPE_PREFIX = "tool-";

/** Returns the parts of an AI SDK message. An AG-UI message is converted to the same form. */
function partsOf(message: Message): readonly MessagePart[] {
  if (message.parts) return message.parts;
  return [...agUiTextParts(message), ...agUiCallParts(message)];
}

function keyOfResult({ id, toolCallId }: Message): string {
  return JSON.stringify([id, toolCallId]);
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
function snapshotOfCall({ state, input, output, preliminary, approval }: MessagePart): string {
  const changesWithinState = state === "input-streaming" || preliminary;
  return JSON.stringify(changesWithinState ? [state, input, output] : [state, approval?.id]);
}

/** Each `feed` method returns false if something that was already fed has been rewritten or removed. */
export class MessageFeeder {
  readonly #fed: FedMessage[] = [];
  /** AG-UI's messages of the role `tool`, which are not in `#fed`. */
  readonly #fedResults = new Map<string, Message>();
  /** The chunk that gave the input of each call in this turn that has no result, by the call's id. */
  readonly #openCalls = new Map<string, object>();
  /** The approval of each call as it was last fed, by the call's id. */
  readonly #approvals = new Map<string, Approval>();
  #isRunOpen = false;

  constructor(private readonly transcript: Transcript) {}

  /** Feeds what is new in `messages`. If this returns false, they need a new transcript and a new feeder. */
  feed(messages: readonly Message[], isRunning: boolean): boolean {
    // AG-UI's client puts a result after its call, and so may put it before messages that were fed.
    const results = messages.filter((message) => message.role === "tool");
    const others = messages.filter((message) => message.role !== "tool");
    if (!this.#keepsFedResults(results) || !this.#continuesFedMessages(others)) return false;

    // The last message that was fed may have grown since, so it is looked at again.
    const firstToFeed = Math.max(this.#fed.length - 1, 0);
    let index = 0;
    for (const message of messages) {
      if (message.role === "tool") {
        this.#feedResult(message);
        continue;
      }
      if (index >= firstToFeed) {
        const snapshots = this.#fed[index]?.snapshots ?? [];
        if (!this.#feedMessage(message, snapshots)) return false;
        this.#fed[index] = { message, snapshots };
      }
      index += 1;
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

  /** Returns true if every result that was fed is among `results`, unchanged. */
  #keepsFedResults(results: readonly Message[]): boolean {
    const current = new Map(results.map((result) => [keyOfResult(result), result]));
    for (const [key, before] of this.#fedResults) {
      const now = current.get(key);
      if (now !== before && JSON.stringify(now) !== JSON.stringify(before)) return false;
    }
    return true;
  }

  #feedResult(message: Message): void {
    const { toolCallId, content, error } = message;
    if (!toolCallId || this.#fedResults.has(keyOfResult(message))) return;
    this.#fedResults.set(keyOfResult(message), message);
    this.#openCalls.delete(toolCallId);
    // AG-UI gives a call that was rejected a result like any other.
    if (this.transcript.send("isRejected", [toolCallId])) {
      this.#sendChunk({ type: "tool-output-denied", toolCallId });
    } else if (error) {
      this.#sendChunk({ type: "tool-output-error", toolCallId, errorText: error });
    } else {
      this.#sendChunk({ type: "tool-output-available", toolCallId, output: content });
    }
  }

  #setRunOpen(isOpen: boolean): void {
    if (isOpen === this.#isRunOpen) return;
    this.#isRunOpen = isOpen;
    // A turn ends with a run that names no open call, so the run names those that earlier runs left.
    if (!isOpen) for (const chunk of this.#openCalls.values()) this.transcript.feed(chunk);
    this.transcript.feed({ type: isOpen ? "start" : "finish" });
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
        if (part.toolCallId && snapshot !== snapshots[index]) this.#sendCall(part.toolCallId, part);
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
    this.#openCalls.clear();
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

  #sendCall(toolCallId: string, part: MessagePart): void {
    const { type, state, input, approval, output, errorText, preliminary } = part;
    const toolName = part.toolName ?? type.slice(TOOL_TYPE_PREFIX.length);
    if (state === "input-streaming") {
      this.#sendChunk({ type: "tool-input-start", toolCallId, toolName });
      this.#sendChunk({ type: "tool-input-delta", toolCallId, inputTextDelta: JSON.stringify(input) ?? "" });
      return;
    }

    const inputChunk = { type: "tool-input-available", toolCallId, toolName, input };
    this.#openCalls.set(toolCallId, inputChunk);
    this.#sendChunk(inputChunk);
    if (approval) this.#sendApproval(toolCallId, approval);
    if (state?.startsWith("output-")) {
      if (!preliminary) this.#openCalls.delete(toolCallId);
      this.#sendChunk({ type: `tool-${state}`, toolCallId, output, errorText, preliminary });
    }
  }

  #sendApproval(toolCallId: string, approval: Approval): void {
    const { id: approvalId, requestReason, isAutomatic, approved, reason } = approval;
    const fed = this.#approvals.get(toolCallId);
    if (fed?.id === approvalId && fed.approved === approved) return;
    this.#approvals.set(toolCallId, { ...approval });

    const isResponseToFedRequest = fed?.id === approvalId && fed.approved === undefined;
    if (!isResponseToFedRequest) {
      const request = { toolCallId, approvalId, reason: requestReason, isAutomatic };
      this.#sendChunk({ type: "tool-approval-request", ...request });
    }
    if (approved !== undefined) {
      this.#sendChunk({ type: "tool-approval-response", approvalId, approved, reason });
    }
  }
}
