// The lines of a card or a row.

import type { JSX } from "preact";
import { link, route } from "../route";
import { Badge, Icon, Pill } from "../widgets/Icon";
import type { ItemLine, MemberKind } from "../wire";
import { say } from "../words";

export function kindName(kind: MemberKind): string {
  return say(kind === "command" ? kind : `agent-${kind}`);
}

export function Kinds({ kinds }: { kinds: MemberKind[] }): JSX.Element {
  return (
    <span class="kinds" role="img" aria-label={kinds.map(kindName).join(", ")}>
      {kinds.map((kind) => (
        <Icon key={kind} name={kind === "command" ? "terminal" : kind} />
      ))}
    </span>
  );
}

export function Unread(): JSX.Element {
  return <span class="unread" role="img" aria-label={say("unread")} />;
}

/** A path, cut at its start. */
export function Tail({ text }: { text: string }): JSX.Element {
  return (
    <span class="cut cut-start">
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
}

export function Line({ line, onMore }: { line: ItemLine; onMore: () => void }): JSX.Element {
  switch (line.kind) {
    case "name":
      return <span class="line label cut">{line.text}</span>;
    case "title": {
      const { text, status, session, is_unread } = line.title;
      const isOpen = session === route.value.session;
      return (
        <a
          class="line row headline"
          href={link({ session })}
          draggable={false}
          aria-current={isOpen ? "page" : undefined}
        >
          {status ? <Pill status={status} /> : line.slot && <span class="status-spacer" />}
          <span class="cut">{text}</span>
          {is_unread && !isOpen && <Unread />}
        </a>
      );
    }
    case "directory":
      return (
        <span class="line row directory">
          {line.status && <Pill status={line.status} />}
          <Tail text={line.text} />
        </span>
      );
    case "branch": {
      const { name, changes, pull_request } = line.branch;
      return (
        <span class="line row branch">
          {line.status ? <Pill status={line.status} /> : <Icon name="branch" />}
          <span class="cut grow">{name}</span>
          <Badge counts={changes} />
          {pull_request && (
            <a class="chip" href={pull_request.url} target="_blank" rel="noreferrer" draggable={false}>
              {pull_request.label}
            </a>
          )}
        </span>
      );
    }
    case "more":
      return (
        <button type="button" class="line more-members" onClick={onMore}>
          {line.text}
        </button>
      );
  }
}
