// The foot of a card with an ask.

import type { Signal } from "@preact/signals";
import type { ComponentChild, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/Session";
import { Icon } from "../widgets/Icon";
import type { Card, Controls, Footer as FooterView } from "../wire";
import { say } from "../words";
import { Questions } from "./QuestionForm";
import { type Sending, useSending } from "./useAnswerSender";

type Props = { footer: FooterView; card: Card };
/** `draft` is the text that will go with a rejection, while its box is open. */
type Buttons = { controls: Controls; sending: Sending; draft: Signal<string | null> };

/** New controls wait this long, so that a click that was meant for what was there before cannot answer. */
const SETTLING_MS = 400;

function useSettled(ask: string): boolean {
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSettled(ask), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [ask]);
  return settled === ask;
}

export function Footer({ footer, card: { body } }: Props): JSX.Element {
  const { reading, source } = useSession();
  const controls = source.answer ? footer.controls : null;
  const ask = controls?.ask ?? "";
  const sending = useSending(ask);
  const draft = reading.kept<string | null>(`draft:${ask}`, null);
  const isPlan = controls?.kind === "plan";
  return (
    <fieldset
      class="ask"
      data-waiting={footer.open}
      disabled={!useSettled(ask) || sending.busy !== null}
      aria-label={footer.status ?? footer.outcome ?? undefined}
    >
      {footer.details.length > 0 && <pre class="details">{footer.details.join("\n")}</pre>}
      {controls?.kind === "question" && body.kind === "question" ? (
        <Questions id={ask} questions={body.questions} sending={sending} />
      ) : controls && draft.value !== null ? (
        <Reason controls={controls} sending={sending} draft={draft} />
      ) : (
        <div class="foot">
          <span class="dot" />
          <span class="dim grow">{footer.status ?? footer.outcome}</span>
          {footer.status && footer.outcome && <span class="chip">{footer.outcome}</span>}
          {isPlan && <PlanButtons controls={controls} sending={sending} draft={draft} />}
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

function Options({
  controls,
  sending: { send },
  children,
}: Omit<Buttons, "draft"> & { children?: ComponentChild }): JSX.Element {
  return (
    <details class="menu">
      <summary class="icon-button" aria-label={say("more-options")}>
        <Icon name="down" />
      </summary>
      <div>
        {controls.options.map((label, option) => (
          <button type="button" onClick={() => send("option", { kind: "approve", option })}>
            {label}
          </button>
        ))}
        {children}
      </div>
    </details>
  );
}

function Permission({ controls, sending, draft }: Buttons): JSX.Element {
  const { send } = sending;
  return (
    <span class="buttons">
      <Options controls={controls} sending={sending}>
        <button type="button" onClick={() => openBox(draft)}>
          {say("reject-with-reason")}
        </button>
      </Options>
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

function PlanButtons({ controls, sending, draft }: Buttons): JSX.Element {
  const { send, busy } = sending;
  return (
    <span class="buttons">
      {controls.options.length > 0 && <Options controls={controls} sending={sending} />}
      <button type="button" class="button" onClick={() => openBox(draft)}>
        {say("refine")}
      </button>
      <button type="button" class="button" onClick={() => send("stay", { kind: "reject", reason: "" })}>
        {busy === "stay" ? say("saving") : controls.reject}
      </button>
      <button
        type="button"
        class="button main"
        onClick={() => send("execute", { kind: "approve", option: null })}
      >
        {busy === "execute" ? say("executing") : controls.approve}
      </button>
    </span>
  );
}

function Reason({ controls, sending: { send, busy }, draft }: Buttons): JSX.Element {
  const isPlan = controls.kind === "plan";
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
