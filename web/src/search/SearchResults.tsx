// The hits of the search of all sessions, grouped by session.

import type { JSX } from "preact";
import { hrefOf, type Route } from "../route";
import { formatTimeOrDate } from "../time";
import { AgentIcons } from "../widgets/AgentIcons";
import { CutAtStart } from "../widgets/CutAtStart";
import type { Match, SessionHits, SessionRow } from "../wire";
import { translate } from "../words";

/** A hit, with its position among the hits of all the sessions, and the route that opens it. */
export type ListedHit = { match: Match; index: number; destination: Route };
export type HitGroup = { session: SessionRow; hits: ListedHit[] };

export const RESULTS_ELEMENT_ID = "hits";

export function hitElementId(index: number): string {
  return `hit-${index}`;
}

function destinationOf(session: SessionRow, { call, at, found }: Match): Route {
  // Only the first line of a match is highlighted, without the ellipsis that ends a shortened one.
  const textToHighlight = found.split(/\n|…$/)[0];
  return {
    session: session.id,
    call: call ?? undefined,
    at: at ?? undefined,
    q: textToHighlight || undefined,
  };
}

export function groupHits(sessions: SessionHits[]): HitGroup[] {
  const groups: HitGroup[] = [];
  let index = 0;
  for (const { session, hits: matches } of sessions) {
    const hits: ListedHit[] = [];
    for (const match of matches) {
      hits.push({ match, index, destination: destinationOf(session, match) });
      index += 1;
    }
    groups.push({ session, hits });
  }
  return groups;
}

type Props = { groups: HitGroup[]; selectedIndex: number; onOpen: (destination: Route) => void };

export function SearchResults({ groups, selectedIndex, onOpen }: Props): JSX.Element {
  const isEmpty = groups.every((group) => group.hits.length === 0);
  return (
    <div
      id={RESULTS_ELEMENT_ID}
      class="results"
      role="listbox"
      tabIndex={0}
      aria-label={translate("search")}
      hidden={isEmpty}
    >
      {groups.map(({ session, hits }) => (
        // biome-ignore lint/a11y/useSemanticElements: A listbox may hold only groups and options.
        <div key={session.id} role="group" aria-label={session.title}>
          <div class="row hit-session" aria-hidden="true">
            <AgentIcons kinds={[session.agent]} />
            <b class="cut grow">{session.title}</b>
            <CutAtStart text={session.directory} />
            {formatTimeOrDate(session.updated)}
          </div>
          {hits.map((hit) => (
            <HitRow hit={hit} isSelected={hit.index === selectedIndex} onOpen={onOpen} />
          ))}
        </div>
      ))}
    </div>
  );
}

type HitRowProps = { hit: ListedHit; isSelected: boolean; onOpen: (destination: Route) => void };

function HitRow({ hit, isSelected, onOpen }: HitRowProps): JSX.Element {
  const { match, index, destination } = hit;

  function onClick(event: MouseEvent): void {
    // With one of these keys, the browser opens the link in a new tab or window.
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    onOpen(destination);
  }

  return (
    <a
      id={hitElementId(index)}
      class="row hit"
      role="option"
      tabIndex={-1}
      aria-selected={isSelected}
      href={hrefOf(destination)}
      onClick={onClick}
    >
      <span class={match.failed ? "cut kind red" : "cut kind"}>{match.label}</span>
      <span class="row grow snippet">
        {match.before && <CutAtStart text={match.before} />}
        <span class="cut">
          <mark>{match.found}</mark>
          {match.after}
        </span>
      </span>
    </a>
  );
}
