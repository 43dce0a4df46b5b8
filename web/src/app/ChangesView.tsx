// All that the session did to files, by file.

import type { JSX } from "preact";
import { usePart } from "../session/Session";
import { FileList } from "../widgets/Diff";
import { Badge } from "../widgets/Icon";
import type { Ref } from "../wire";
import { say } from "../words";

/** With more edits than this, the files start closed. */
const FEW = 30;

export function Changes({ of }: { of: Ref }): JSX.Element {
  const part = usePart(of);
  const edits = part?.kind === "files" ? part.files.reduce((sum, file) => sum + file.edits.length, 0) : 0;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="changes" tabIndex={0} aria-label={say("changes")}>
      {part?.kind === "files" && edits > 0 ? (
        <div class="column">
          <h2 class="row">
            {part.label}
            <Badge counts={part.counts} />
          </h2>
          <FileList id={of.key} files={part.files} open={edits <= FEW} />
        </div>
      ) : (
        <p class="column dim empty-note">{say(part ? "no-changes" : "loading")}</p>
      )}
    </section>
  );
}
