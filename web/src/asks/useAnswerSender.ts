import { useSession } from "../session/Session";
import { Refusal } from "../source/source";
import type { Answer } from "../wire";
import { say } from "../words";

export type Sending = {
  /** The control whose answer is on its way. While there is one, all are disabled. */
  busy: string | null;
  error: string | null;
  send: (control: string, answer: Answer) => Promise<void>;
};

/** The first choice is final. Only a failure to send it unlocks the controls. */
export function useSending(ask: string): Sending {
  const { reading, source } = useSession();
  const state = reading.kept<Omit<Sending, "send">>(`sending:${ask}`, { busy: null, error: null });
  const send = async (control: string, answer: Answer): Promise<void> => {
    if (state.value.busy) return;
    state.value = { busy: control, error: null };
    await source.answer?.(ask, answer).catch((error: unknown) => {
      state.value = { busy: null, error: whyNotSent(error) };
    });
  };
  return { ...state.value, send };
}

export function whyNotSent(error: unknown): string {
  return error instanceof Refusal ? error.message : say("not-sent");
}
