import { batch, type Signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { formDrafts, reasonDrafts } from "../asks/drafts";
import { sendingState } from "../asks/useAnswerSender";
import type { Session } from "../session/Session";

/**
 * Moves a reason or a reply that was being typed for an ask into the follow-up's draft, once that ask has
 * closed without it. Returns a signal that turns true when that happens.
 */
export function useKeptReasons(session: Session, followUp: Signal<string>): Signal<boolean> {
  const { view } = session;
  const hasKeptReason = view.remember("has-kept-reason", false);
  const header = session.header.value;
  // An ask that was withdrawn because its machine is offline may come back, so its draft stays.
  const waitingAsks = header?.offline ? undefined : header?.waiting_asks;
  const typed = Object.entries(reasonDrafts.all(view).value);
  for (const [askId, form] of Object.entries(formDrafts.all(view).value)) {
    const texts = form.replies.map((reply) => reply.text).filter((text) => text.trim() !== "");
    typed.push([askId, texts.join("\n")]);
  }
  const orphans = typed.filter(
    ([askId]) => waitingAsks?.includes(askId) === false && sendingState(view, askId).value.sent === null,
  );

  useLayoutEffect(() => {
    batch(() => {
      for (const [askId, text] of orphans) {
        reasonDrafts.set(view, askId, null);
        formDrafts.set(view, askId, null);
        if (text.trim() === "") continue;
        followUp.value = followUp.peek() === "" ? text : `${followUp.peek()}\n${text}`;
        hasKeptReason.value = true;
      }
    });
  });
  return hasKeptReason;
}
