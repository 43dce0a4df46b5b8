import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { translate } from "../words";
import type { AnswerSender } from "./useAnswerSender";

type Props = {
  isPlan: boolean;
  text: string;
  /** Is given the new text, or null to close the form. */
  onChange: (text: string | null) => void;
  sender: AnswerSender;
};

/** The form that rejects a call with a reason, or sends a plan back to be refined. */
export function RejectionForm({ isPlan, text, onChange, sender }: Props): JSX.Element {
  const textarea = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => textarea.current?.focus({ preventScroll: true }), []);
  const reason = text.trim();
  const hint = translate(isPlan ? "refine-hint" : "reason-hint");
  const submitLabel = translate(isPlan ? "submit-refinement" : "send");

  function close(): void {
    onChange(null);
  }

  function submit(): void {
    if (reason !== "") void sender.send({ kind: "reject", reason });
  }

  /** Enter sends, as in the box for a follow-up. Esc closes the form only if nothing would be lost. */
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "Escape" && reason === "") close();
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      submit();
    }
  }

  return (
    <div class="foot">
      <textarea
        ref={textarea}
        rows={3}
        placeholder={hint}
        aria-label={hint}
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span class="buttons">
        <button type="button" class="button" onClick={close}>
          {translate("cancel")}
        </button>
        <button type="button" class="button main" disabled={reason === ""} onClick={submit}>
          {sender.sent ? translate("submitting") : submitLabel}
        </button>
      </span>
    </div>
  );
}
