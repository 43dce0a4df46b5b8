// Lists every edit that the session made, by file.

import type { JSX } from "preact";
import { usePart, useSession } from "../session/context";
import { ChangeCounts } from "../widgets/ChangeCounts";
import { ChangedFiles } from "../widgets/ChangedFiles";
import type { Ref } from "../wire";
import { translate } from "../words";

/** With more edits than this, the files start closed. */
const MAX_EDITS_SHOWN_OPEN = 30;

export function ChangesView({ partRef }: { partRef: Ref }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard must reach it.
    <section class="changes" tabIndex={0} aria-label={translate("changes")}>
      <ChangesContent partRef={partRef} />
    </section>
  );
}

function ChangesContent({ partRef }: { partRef: Ref }): JSX.Element | null {
  const { parts } = useSession();
  const part = usePart(partRef);
  // The banner says why the changes will not come.
  if (!part && parts.deletionMessage.value !== null) return null;
  if (!part) return <p class="column dim empty-note">{translate("loading")}</p>;

  const files = part.kind === "files" ? part.files : [];
  const editCount = files.reduce((sum, file) => sum + file.edits.length, 0);
  if (part.kind !== "files" || editCount === 0) {
    return <p class="column dim empty-note">{translate("no-changes")}</p>;
  }
  return (
    <div class="column">
      <h2 class="row">
        {part.label}
        <ChangeCounts counts={part.counts} />
      </h2>
      <ChangedFiles id={partRef.key} files={files} startsOpen={editCount <= MAX_EDITS_SHOWN_OPEN} />
    </div>
  );
}
