// The foot of a card with an ask.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../parts/Icon";
import { useSession } from "../session";
import type { Card, Controls, Footer as FooterView } from "../wire";
import { say } from "../words";
import { Questions } from "./Questions";
import { type Sending, useSending } from "./sending";

type Props = { id: string; call: string; footer: FooterView; card: Card };
/** `draft` is the text that will go with a rejection, while its box is open. */
type Buttons = { sending: Sending; draft: Signal<string | null> };

export function Footer({ id, call, footer, card: { body } }: Props): JSX.Element {
  const { reading, source } = useSession();
  const sending = useSending(call);
  const draft = reading.kept<string | null>(`draft:${id}`, null);
  const controls = source.answer ? footer.controls : null;
  const isPlan = controls?.kind === "plan";
  return (
    <fieldset
      class="ask"
      data-waiting={footer.open}
      disabled={sending.busy !== null}
      aria-label={footer.status}
    >
      {controls?.kind === "question" && body.kind === "question" ? (
        <Questions id={id} questions={body.questions} sending={sending} />
      ) : controls && draft.value !== null ? (
        <Reason sending={sending} draft={draft} isPlan={isPlan} />
      ) : (
        <div class="foot">
          <span class="dot" />
          <span class="dim grow">{footer.status}</span>
          {footer.outcome && <span class="chip">{footer.outcome}</span>}
          {isPlan && <PlanButtons sending={sending} draft={draft} />}
          {controls?.kind === "permission" && (
            <Permission controls={controls} sending={sending} draft={draft} />
          )}
        </div>
      )}
      {footer.open && sending.error && (
        <p class="red pad" role="alert">
          {sending.error}
        </p>
      )}
    </fieldset>
  );
}

function openBox(draft: Signal<string | null>): void {
  draft.value = "";
}

function Permission({
  controls,
  sending: { send },
  draft,
}: Buttons & { controls: Extract<Controls, { kind: "permission" }> }): JSX.Element {
  return (
    <span class="buttons">
      <details class="menu">
        <summary class="tool" aria-label={say("more-options")}>
          <Icon name="down" />
        </summary>
        <div>
          {controls.options.map((label, option) => (
            <button type="button" onClick={() => send("option", { kind: "approve", option })}>
              {label}
            </button>
          ))}
          <button type="button" onClick={() => openBox(draft)}>
            {say("reject-with-reason")}
          </button>
        </div>
      </details>
      <button type="button" class="button" onClick={() => send("reject", { kind: "reject", reason: "" })}>
        {controls.reject}
      </button>
      <button
        type="button"
        class="button main"
        onClick={() => send("approve", { kind: "approve", option: null })}
      >
        {controls.approve}
      </button>
    </span>
  );
}

function PlanButtons({ sending: { send, busy }, draft }: Buttons): JSX.Element {
  return (
    <span class="buttons">
      <button type="button" class="button" onClick={() => openBox(draft)}>
        {say("refine")}
      </button>
      <button type="button" class="button" onClick={() => send("stay", { kind: "reject", reason: "" })}>
        {say(busy === "stay" ? "saving" : "stay")}
      </button>
      <button
        type="button"
        class="button main"
        onClick={() => send("execute", { kind: "approve", option: null })}
      >
        {say(busy === "execute" ? "executing" : "execute")}
      </button>
    </span>
  );
}

function Reason({ sending: { send, busy }, draft, isPlan }: Buttons & { isPlan: boolean }): JSX.Element {
  const hint = say(isPlan ? "refine-hint" : "reason-hint");
  const reason = (draft.value ?? "").trim();
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus({ preventScroll: true }), []);
  const write = (text: string | null): void => {
    draft.value = text;
  };
  return (
    <div class="foot">
      <textarea
        ref={box}
        rows={3}
        placeholder={hint}
        aria-label={hint}
        value={draft.value ?? ""}
        onInput={(event) => write(event.currentTarget.value)}
      />
      <span class="buttons">
        <button type="button" class="button" onClick={() => write(null)}>
          {say("cancel")}
        </button>
        <button
          type="button"
          class="button main"
          disabled={!reason}
          onClick={() => send("reason", { kind: "reject", reason })}
        >
          {say(busy ? "submitting" : isPlan ? "submit-refinement" : "send")}
        </button>
      </span>
    </div>
  );
}
