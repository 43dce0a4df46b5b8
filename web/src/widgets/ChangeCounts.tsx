import type { JSX } from "preact";
import type { Counts } from "../wire";

/** The numbers of lines added and removed, such as `+2 −3`. */
export function ChangeCounts({ counts }: { counts: Counts | null }): JSX.Element | null {
  if (!counts) return null;
  return (
    <span class="chip mono">
      <span class="green">+{counts.added}</span> <span class="red">−{counts.removed}</span>
    </span>
  );
}
