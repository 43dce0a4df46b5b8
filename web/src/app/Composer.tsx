// Under the transcript: the box for a follow-up prompt, or else the command that resumes the session.

import type { JSX } from "preact";
import { whyNotSent } from "../asks/useAnswerSender";
import { HooksOffer } from "../dialogs/HooksDialog";
import { useSession } from "../session/Session";
import { announce, CopyButton } from "../widgets/CopyButton";
import { Icon } from "../widgets/Icon";
import { say } from "../words";

export function Composer(): JSX.Element | null {
  const {
    source,
    reading,
    header: { value: header },
  } = useSession();
  const [draft, busy] = [reading.kept("prompt", ""), reading.kept("telling", false)];
  if (!header || !source.tell) return null;
  const { takes, resume, status } = header;
  // What was typed stays in view while the agent takes no prompt.
  if (!takes.prompt && !draft.value) {
    if (header.wants_hooks) return <HooksOffer />;
    return resume && status !== "running" && status !== "blocked" ? (
      <div class="column below row small dim">
        {say("continue")}
        <code class="cut">{resume}</code>
        <CopyButton text={() => resume} />
      </div>
    ) : null;
  }
  const tell = async (prompt: string | null): Promise<void> => {
    if (busy.value || prompt?.trim() === "") return;
    busy.value = true;
    try {
      await source.tell?.(prompt);
      if (draft.value === prompt) draft.value = "";
      if (prompt && status === "running") announce(say("sent"));
      reading.following.value = true;
    } catch (error) {
      announce(whyNotSent(error));
    }
    busy.value = false;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void tell(draft.value);
  };
  return (
    <div class="column below">
      <div class="composer">
        <textarea
          rows={1}
          placeholder={say("follow-up")}
          aria-label={say("follow-up")}
          value={draft.value}
          onInput={(event) => {
            draft.value = event.currentTarget.value;
          }}
          onKeyDown={onKeyDown}
        />
        {takes.stop && (
          <button type="button" class="button" onClick={() => tell(null)}>
            {say("stop")}
          </button>
        )}
        <button
          type="button"
          class="button main"
          aria-label={say("send-follow-up")}
          disabled={busy.value || !draft.value.trim()}
          onClick={() => tell(draft.value)}
        >
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}
