import type { JSX } from "preact";
import { useSession } from "../session/context";
import { copyToClipboard } from "../widgets/clipboard";
import { Icon } from "../widgets/Icon";
import { translate } from "../words";

type Props = {
  text: string;
  /** This is called after the text has been drafted or copied. */
  onDone?: () => void;
};

/** Adds a follow-up to the user's draft, or copies it if the agent takes no prompt. It never sends it. */
export function FollowUpButton({ text, onDone }: Props): JSX.Element {
  const { header, source, view } = useSession();
  const takesPrompt = source.sendPrompt !== undefined && header.value?.takes.prompt === true;

  function addToDraft(): void {
    const draft = view.rememberDraft("prompt", "");
    if (!draft.value.includes(text)) draft.value = `${draft.value.trimEnd()}\n\n${text}`.trimStart();
    // A dialog that holds this button keeps the focus until it has closed.
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".composer textarea")?.focus());
  }

  async function onClick(): Promise<void> {
    if (takesPrompt) addToDraft();
    else await copyToClipboard(text);
    onDone?.();
  }

  return (
    <button type="button" class="button row follow-up" title={text} onClick={onClick}>
      <Icon name={takesPrompt ? "edit" : "copy"} />
      {translate(takesPrompt ? "draft-follow-up" : "copy-follow-up")}
    </button>
  );
}
