// Hands the answers that are given in the element to its app, and takes back those that the app could not send.

import { warn } from "../log";
import { HttpError } from "../source/errors";
import type { Answer } from "../wire";
import { lang } from "../words";
import type { Transcript } from "./index";

/** A card shows the message of an `HttpError` as it is. This status says that the fault is further on. */
const BAD_GATEWAY = 502;

type Pending = { resolve(): void; reject(error: Error): void };

function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^tooltrail: /, "");
}

/** Raises an event, and throws if a listener does. A browser tells only the window of such an error. */
export function dispatchOrThrow(target: EventTarget, event: Event): void {
  const errors: unknown[] = [];
  const listening = new AbortController();
  window.addEventListener("error", ({ error, message }) => errors.push(error ?? message), {
    signal: listening.signal,
  });
  target.dispatchEvent(event);
  listening.abort();
  if (errors.length > 0) throw errors[0];
}

export class AnswerDelivery<Detail> {
  /** The answers that were given since the last failure, by their asks' ids. */
  readonly #pending = new Map<string, Pending>();
  #answerCount = 0;

  constructor(
    private readonly transcript: Transcript,
    /** Gives an answer to the app. It throws or rejects if the app could not send it. */
    private readonly send: (detail: Detail) => unknown,
  ) {}

  /** How many answers have been given. */
  get answerCount(): number {
    return this.#answerCount;
  }

  /**
   * Rejects if the answer is taken back, which unlocks its card's controls. That can be long after the app has
   * taken it, because an app may keep answers until it has them all.
   */
  async deliver(askId: string, answer: Answer): Promise<void> {
    const detail = this.#closeAsk(askId, answer);
    this.#answerCount += 1;
    return new Promise((resolve, reject) => {
      this.#pending.set(askId, { resolve, reject });
      void this.#sendAndConfirm(askId, detail);
    });
  }

  /** Opens again every ask whose answer the agent has not acted on. Their cards tell of `cause`. */
  takeBack(cause: unknown): void {
    const { asks, message } = this.transcript.send<{ asks: string[]; message: string }>(
      "takeBackAnswers",
      [messageOf(cause)],
      lang.value,
    );
    for (const [askId, { resolve, reject }] of this.#pending) {
      if (asks.includes(askId)) reject(new HttpError(BAD_GATEWAY, message));
      else resolve();
    }
    this.#pending.clear();
    if (asks.length > 0) this.#redraw();
  }

  #closeAsk(askId: string, answer: Answer): Detail {
    try {
      return this.transcript.send("answer", [askId, answer], lang.value);
    } catch (error) {
      throw new HttpError(BAD_GATEWAY, messageOf(error));
    }
  }

  async #sendAndConfirm(askId: string, detail: Detail): Promise<void> {
    try {
      await this.send(detail);
    } catch (error) {
      warn("The app could not send an answer.", error);
      this.takeBack(error);
      return;
    }
    this.transcript.send("confirmAnswer", [askId]);
    this.#redraw();
  }

  #redraw(): void {
    this.transcript.dispatchEvent(new Event("change"));
  }
}
