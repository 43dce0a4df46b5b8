// The changes that one call made to one file.

import type { JSX } from "preact";
import { usePart } from "../session/context";
import type { DiffLine, Ref, Sign } from "../wire";
import { ChangeCounts } from "./ChangeCounts";
import { Clip } from "./Clip";
import { HighlightedCode } from "./Code";

const SIGNS: Record<Sign, string> = { same: "\u00a0", added: "+", removed: "−" };
const CLIPPED_HEIGHT_PX = 260;
/** This is more lines than fit in a clipped diff, so the clip still overflows and offers the rest. */
const MAX_LINES_WHILE_CLIPPED = 20;

type Props = {
  partRef: Ref;
  /** The key of the card that the diff belongs to. */
  ownerKey: string;
  showsPath?: boolean;
  /** True to show every line, with no button to expand or collapse them. */
  isUnclipped?: boolean;
};

export function Diff({ partRef, ownerKey, showsPath, isUnclipped }: Props): JSX.Element | null {
  const part = usePart(partRef);
  if (part?.kind !== "diff") return null;
  const hasLines = part.hunks.length > 0;
  return (
    <>
      {showsPath && (
        <div class="row file-name">
          <span class={isUnclipped ? "mono whole" : "mono cut"}>{part.path}</span>
          <ChangeCounts counts={part.counts} />
        </div>
      )}
      {hasLines && isUnclipped && <DiffLines hunks={part.hunks} showsAll />}
      {hasLines && !isUnclipped && (
        <Clip id={partRef.key} ownerKey={ownerKey} height={CLIPPED_HEIGHT_PX}>
          {(isExpanded) => <DiffLines hunks={part.hunks} showsAll={isExpanded} />}
        </Clip>
      )}
    </>
  );
}

/** Returns the number of digits in the last line's number, or 0 if the lines have no numbers. */
function lineNumberDigits(lastLine: DiffLine | undefined): number {
  const largest = Math.max(lastLine?.old ?? 0, lastLine?.new ?? 0);
  return largest === 0 ? 0 : String(largest).length;
}

function DiffLines({ hunks, showsAll }: { hunks: DiffLine[][]; showsAll: boolean }): JSX.Element {
  const lines = hunks.flatMap((hunk, hunkIndex) =>
    hunk.map((line, lineIndex) => ({ line, followsGap: hunkIndex > 0 && lineIndex === 0 })),
  );
  const shownLines = showsAll ? lines : lines.slice(0, MAX_LINES_WHILE_CLIPPED);
  return (
    <div class="diff mono" style={{ "--digits": lineNumberDigits(lines.at(-1)?.line) }}>
      {shownLines.map(({ line, followsGap }) => (
        <div data-sign={line.sign} data-gap={followsGap || undefined}>
          <span class="gutter" data-old={line.old} data-new={line.new}>
            {SIGNS[line.sign]}
          </span>
          <span>
            <HighlightedCode code={line.code} />
          </span>
        </div>
      ))}
    </div>
  );
}
