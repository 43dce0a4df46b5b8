import type { JSX } from "preact";
import type { Line } from "../wire";
import { ChangeCounts } from "./ChangeCounts";

/** The line that sums up a group of calls, such as "Read 2 files". Only its label is cut if it does not fit. */
export function SummaryLine({ line }: { line: Line }): JSX.Element {
  return (
    <>
      <span class="cut" data-shimmer={line.live || undefined}>
        {line.label}
      </span>
      {line.failure_note && <span class="red">· {line.failure_note}</span>}
      {line.tag && <span class="chip">{line.tag}</span>}
      {line.verdict && <span class="chip verdict">{line.verdict}</span>}
      <ChangeCounts counts={line.counts} />
    </>
  );
}
