// One quiet line about a machine that is not connected. It unfolds to say why, and what to do.

import type { JSX } from "preact";
import { ServerMessage } from "../widgets/ServerMessage";
import type { MachineNote as Note } from "../wire";

export function MachineNote({ note }: { note: Note }): JSX.Element {
  if (note.reason === null) return <p class="sidebar-note machine-note">{note.text}</p>;
  return (
    <details class="sidebar-note machine-note">
      <summary>{note.text}</summary>
      <p>
        <ServerMessage text={note.reason} />
      </p>
    </details>
  );
}
