// The footer of a card whose call has an ask: its status, and the controls that answer it.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useSession } from "../session/context";
import type { Body, Footer } from "../wire";
import { PermissionButtons, PlanButtons } from "./buttons";
import { QuestionForm } from "./QuestionForm";
import { RejectionForm } from "./RejectionForm";
import { useAnswerSender } from "./useAnswerSender";

/** New controls ignore input for this long, so that a click meant for what was there before cannot answer. */
const NEW_CONTROLS_DISABLED_MS = 400;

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
  const { view, source } = useSession();
  const controls = source.answer ? footer.controls : null;
  const askId = controls?.ask ?? "";
  const sender = useAnswerSender(askId);
  const areControlsNew = useAreControlsNew(askId);
  // This is the reason that is being typed for a rejection. It is null while the form for it is closed.
  const reasonDraft = view.remember<string | null>(`reason:${askId}`, null);

  function openRejectionForm(): void {
    reasonDraft.value = "";
  }

  function renderControls(): JSX.Element {
    if (controls?.kind === "question" && body.kind === "question") {
      return <QuestionForm askId={askId} questions={body.questions} sender={sender} />;
    }
    if (controls && reasonDraft.value !== null) {
      return <RejectionForm isPlan={controls.kind === "plan"} draft={reasonDraft} sender={sender} />;
    }
    return (
      <div class="foot">
        <span class="dot" />
        <span class="dim grow">{footer.status ?? footer.outcome}</span>
        {footer.status && footer.outcome && <span class="chip">{footer.outcome}</span>}
        {controls?.kind === "plan" && (
          <PlanButtons controls={controls} sender={sender} onWriteReason={openRejectionForm} />
        )}
        {controls?.kind === "permission" && (
          <PermissionButtons controls={controls} sender={sender} onWriteReason={openRejectionForm} />
        )}
      </div>
    );
  }

  return (
    <fieldset
      class="ask"
      data-waiting={footer.open}
      disabled={areControlsNew || sender.sent !== null}
      aria-label={footer.status ?? footer.outcome ?? undefined}
    >
      {footer.details.length > 0 && <pre class="details">{footer.details.join("\n")}</pre>}
      {renderControls()}
      {footer.open && sender.error && (
        <p class="red pad" role="alert">
          {sender.error}
        </p>
      )}
    </fieldset>
  );
}
