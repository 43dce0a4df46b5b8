import type { JSX } from "preact";
import { warn } from "../log";
import { useSession } from "../session/context";
import { isTranscriptDeleted } from "../source/errors";
import { absoluteUrl, copyToClipboard } from "../widgets/clipboard";
import { showToast } from "../widgets/toast";
import type { Card, Ref } from "../wire";
import { translate } from "../words";

/** The buttons that copy a call's input, its output, or a link to it. */
export function CopyActions({ card }: { card: Card }): JSX.Element | null {
  const session = useSession();
  const { input, output, call } = card;
  if (call === null) return null;
  const href = session.hrefOf({ call });

  async function copyWholeText(firstPart: Ref): Promise<void> {
    try {
      await copyToClipboard(await session.parts.loadWholeText(firstPart));
    } catch (error) {
      warn("The text to copy could not be loaded.", error);
      if (isTranscriptDeleted(error)) session.parts.deletionMessage.value = error.message;
      else showToast(translate("copy-failed"));
    }
  }

  return (
    <div class="actions row small">
      {input && (
        <button type="button" onClick={() => copyWholeText(input)}>
          {translate("copy-input")}
        </button>
      )}
      {output && (
        <button type="button" onClick={() => copyWholeText(output)}>
          {translate("copy-output")}
        </button>
      )}
      {href && (
        <button type="button" onClick={() => copyToClipboard(absoluteUrl(href))}>
          {translate("copy-link")}
        </button>
      )}
    </div>
  );
}
