// The footer of a card whose call has an ask: its status, and the controls that answer it.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/context";
import { ServerMessage } from "../widgets/ServerMessage";
import type { Body, Footer } from "../wire";
import { NEW_CONTROLS_DISABLED_MS, useAnswerKeys } from "./answerKeys";
import { AnswerButtons } from "./buttons";
import { reasonDrafts } from "./drafts";
import { QuestionForm } from "./QuestionForm";
import { RejectionForm } from "./RejectionForm";
import { useAnswerSender } from "./useAnswerSender";

/** Returns true until the controls of this ask have been shown for long enough to take input. */
function useAreControlsNew(askId: string): boolean {
  const [enabledAskId, setEnabledAskId] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setEnabledAskId(askId), NEW_CONTROLS_DISABLED_MS);
    return () => clearTimeout(timer);
  }, [askId]);
  return enabledAskId !== askId;
}

export function AskFooter({ footer, body }: { footer: Footer; body: Body }): JSX.Element {
  const { view, source, header } = useSession();
  // While the session's machine is out of reach, the ask is withdrawn. It comes back if it still waits.
  const offline = footer.open ? (header.value?.offline ?? null) : null;
  const controls = source.answer && offline === null ? footer.controls : null;
  const askId = controls?.ask ?? "";
  const sender = useAnswerSender(askId);
  const areControlsNew = useAreControlsNew(askId);
  const reason = reasonDrafts.get(view, askId);
  const fieldset = useRef<HTMLFieldSetElement>(null);
  useAnswerKeys(fieldset, askId, reason === null ? "buttons" : "reason");

  function changeReason(text: string | null): void {
    reasonDrafts.set(view, askId, text);
  }

  function renderControls(): JSX.Element {
    if (controls?.kind === "question" && body.kind === "question") {
      return <QuestionForm askId={askId} questions={body.questions} sender={sender} />;
    }
    if (controls && reason !== null) {
      const isPlan = controls.kind === "plan";
      return <RejectionForm isPlan={isPlan} text={reason} onChange={changeReason} sender={sender} />;
    }
    return (
      <div class="foot">
        <span class="dot" />
        <span class="dim grow">{offline ?? footer.status ?? footer.outcome}</span>
        {footer.status && footer.outcome && <span class="chip">{footer.outcome}</span>}
        {controls && controls.kind !== "question" && (
          <AnswerButtons controls={controls} sender={sender} onWriteReason={() => changeReason("")} />
        )}
      </div>
    );
  }

  return (
    <fieldset
      ref={fieldset}
      class="ask"
      data-waiting={footer.open && offline === null}
      disabled={areControlsNew || sender.sent !== null}
      aria-label={footer.status ?? footer.outcome ?? undefined}
      // An error is about the last try, so it goes when the user does anything else here.
      onClickCapture={sender.clearError}
      onInputCapture={sender.clearError}
    >
      {footer.details.length > 0 && <pre class="details">{footer.details.join("\n")}</pre>}
      {renderControls()}
      {footer.open && sender.error && (
        <p class="red pad" role="alert">
          <ServerMessage text={sender.error} />
        </p>
      )}
    </fieldset>
  );
}
