import type { JSX } from "preact";
import { formatWait } from "../time";
import type { Line } from "../wire";
import { ChangeCounts } from "./ChangeCounts";
import { ElapsedTime } from "./ElapsedTime";

/** The line that sums up a group of calls, such as "Read 2 files". Only its label is cut if it does not fit. */
export function SummaryLine({ line }: { line: Line }): JSX.Element {
  return (
    <>
      <span class="cut" data-shimmer={(line.live && !line.is_waiting) || undefined}>
        {line.label}
      </span>
      {line.waiting_since !== null && (
        <span class="waited" aria-hidden>
          <ElapsedTime since={line.waiting_since} format={formatWait} />
        </span>
      )}
      {line.failure_note && <span class="red">· {line.failure_note}</span>}
      {line.notes.map((note) => (
        <span class="note" data-tone={note.tone}>
          · {note.text}
        </span>
      ))}
      {line.tag && <span class="chip">{line.tag}</span>}
      {line.verdict && <span class="chip verdict">{line.verdict}</span>}
      <ChangeCounts counts={line.counts} />
    </>
  );
}
