import type { JSX } from "preact";
import { CutAtStart } from "./CutAtStart";

/** The `devbox:` before a folder on another machine. One letter and a colon name a drive. */
const MACHINE = /^[^:/\\]{2,}:/;

/** A folder that loses its start when it does not fit, but never its machine's name. */
export function Folder({ text }: { text: string }): JSX.Element {
  const machine = text.match(MACHINE)?.[0];
  if (machine === undefined) return <CutAtStart text={text} />;
  return (
    <span class="folder-elsewhere">
      <span>{machine}</span>
      <CutAtStart text={text.slice(machine.length)} />
    </span>
  );
}
