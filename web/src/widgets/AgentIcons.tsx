import type { JSX } from "preact";
import type { MemberKind } from "../wire";
import { translate } from "../words";
import { Icon } from "./Icon";

export function agentName(kind: MemberKind): string {
  return kind === "command" ? translate("command") : translate(`agent-${kind}`);
}

/** An icon for each agent or background command. A second icon is drawn small, on the corner of the first. */
export function AgentIcons({ kinds }: { kinds: MemberKind[] }): JSX.Element {
  return (
    <span class="kinds" role="img" aria-label={kinds.map(agentName).join(", ")}>
      {kinds.map((kind) => (
        <Icon key={kind} name={kind === "command" ? "terminal" : kind} />
      ))}
    </span>
  );
}
