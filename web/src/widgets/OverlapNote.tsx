import type { JSX } from "preact";

/** Warns that another session that is at work has changed the same file. */
export function OverlapNote({ text }: { text: string | null }): JSX.Element | null {
  if (text === null) return null;
  return <span class="overlap">{text}</span>;
}
