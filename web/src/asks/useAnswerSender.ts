import { warn } from "../log";
import { useSession } from "../session/context";
import { errorMessage } from "../source/errors";
import type { Answer } from "../wire";

type SendingState = {
  /** The answer that the user has given. While there is one, all of the ask's controls are disabled. */
  sent: Answer | null;
  /** Why the last answer could not be sent. */
  error: string | null;
};

export type AnswerSender = SendingState & { send: (answer: Answer) => Promise<void> };

/** The user's first answer to an ask is final. Only a failure to send it lets them answer again. */
export function useAnswerSender(askId: string): AnswerSender {
  const { view, source } = useSession();
  const state = view.remember<SendingState>(`sending:${askId}`, { sent: null, error: null });

  async function send(answer: Answer): Promise<void> {
    if (state.value.sent) return;
    state.value = { sent: answer, error: null };
    try {
      await source.answer?.(askId, answer);
    } catch (error) {
      warn("The answer could not be sent.", error);
      state.value = { sent: null, error: errorMessage(error, "not-sent") };
    }
  }

  return { ...state.value, send };
}
