import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { translate } from "../words";
import type { AnswerSender } from "./useAnswerSender";

type Props = {
  isPlan: boolean;
  /** The text that has been typed. Setting it to null closes the form. */
  draft: Signal<string | null>;
  sender: AnswerSender;
};

/** The form that rejects a call with a reason, or sends a plan back to be refined. */
export function RejectionForm({ isPlan, draft, sender }: Props): JSX.Element {
  const textarea = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => textarea.current?.focus({ preventScroll: true }), []);
  const text = draft.value ?? "";
  const reason = text.trim();
  const hint = translate(isPlan ? "refine-hint" : "reason-hint");
  const submitLabel = translate(isPlan ? "submit-refinement" : "send");

  function close(): void {
    draft.value = null;
  }

  return (
    <div class="foot">
      <textarea
        ref={textarea}
        rows={3}
        placeholder={hint}
        aria-label={hint}
        value={text}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
        }}
      />
      <span class="buttons">
        <button type="button" class="button" onClick={close}>
          {translate("cancel")}
        </button>
        <button
          type="button"
          class="button main"
          disabled={reason === ""}
          onClick={() => sender.send({ kind: "reject", reason })}
        >
          {sender.sent ? translate("submitting") : submitLabel}
        </button>
      </span>
    </div>
  );
}
