import type { JSX } from "preact";
import { translate } from "../words";

/** The name of the member whose session it is. Only a hub's sessions have one. */
export function Owner({ name }: { name: string | null }): JSX.Element | null {
  if (name === null) return null;
  return (
    <span class="owner cut" title={`${translate("team-owner")}: ${name}`}>
      {name}
    </span>
  );
}
