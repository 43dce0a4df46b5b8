// The area under the transcript. It has the box for a follow-up prompt if the agent takes one.
// Otherwise it offers to install hooks, or shows the command that resumes the session.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { HooksOffer } from "../dialogs/HooksDialog";
import { warn } from "../log";
import { useSession } from "../session/context";
import { errorMessage } from "../source/errors";
import { CopyButton } from "../widgets/CopyButton";
import { Icon } from "../widgets/Icon";
import { showToast } from "../widgets/toast";
import type { Header } from "../wire";
import { translate } from "../words";

export function Composer(): JSX.Element | null {
  const session = useSession();
  const header = session.header.value;
  const draft = session.view.remember("prompt-draft", "");
  if (!header || !session.source.sendPrompt) return null;

  // What the user has typed stays in view even while the agent takes no prompt.
  if (header.takes.prompt || draft.value !== "") return <PromptBox header={header} draft={draft} />;
  if (header.wants_hooks) return <HooksOffer />;
  const isAtWork = header.status === "running" || header.status === "blocked";
  if (header.resume && !isAtWork) return <ResumeCommand command={header.resume} />;
  return null;
}

function ResumeCommand({ command }: { command: string }): JSX.Element {
  return (
    <div class="column below row small dim">
      {translate("continue")}
      <code class="cut">{command}</code>
      <CopyButton text={command} />
    </div>
  );
}

function PromptBox({ header, draft }: { header: Header; draft: Signal<string> }): JSX.Element {
  const { source, view } = useSession();
  const isSending = view.remember("is-sending", false);

  /** Runs one request to the agent at a time. The transcript then follows, so that the user sees the effect. */
  async function sendToAgent(request: () => Promise<void>): Promise<void> {
    if (isSending.value) return;
    isSending.value = true;
    try {
      await request();
      view.isFollowing.value = true;
    } catch (error) {
      warn("The agent could not be reached.", error);
      showToast(errorMessage(error, "not-sent"));
    }
    isSending.value = false;
  }

  function sendPrompt(): void {
    const prompt = draft.value;
    if (prompt.trim() === "") return;
    void sendToAgent(async () => {
      await source.sendPrompt?.(prompt);
      // The user may have typed more while the request was in flight.
      if (draft.value === prompt) draft.value = "";
      if (header.status === "running") showToast(translate("sent"));
    });
  }

  function stopTurn(): void {
    void sendToAgent(async () => {
      await source.stopTurn?.();
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    sendPrompt();
  }

  return (
    <div class="column below">
      <div class="composer">
        <textarea
          rows={1}
          placeholder={translate("follow-up")}
          aria-label={translate("follow-up")}
          value={draft.value}
          onInput={(event) => {
            draft.value = event.currentTarget.value;
          }}
          onKeyDown={onKeyDown}
        />
        {header.takes.stop && (
          <button type="button" class="button" onClick={stopTurn}>
            {translate("stop")}
          </button>
        )}
        <button
          type="button"
          class="button main"
          aria-label={translate("send-follow-up")}
          disabled={isSending.value || draft.value.trim() === ""}
          onClick={sendPrompt}
        >
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}
