import { useEffect } from "preact/hooks";
import { warn } from "../log";
import { currentPanel } from "../panels";
import { type Route, route } from "../route";
import type { Session } from "../session/Session";
import type { Row } from "../wire";

/** Jumps to the turn, call or message that the address names, and back to the end once it no longer names one. */
export function useLinkTarget(session: Session): void {
  const destination = route.value;
  const isLoaded = session.header.value !== null;
  useEffect(() => {
    const { view } = session;
    const { turn, call, at, q } = destination;
    // While the find bar is open, it decides what is highlighted.
    if (currentPanel.peek() !== "find") view.searchText.value = q ?? "";

    const turnRow = firstRowOfTurn(session, Number(turn));
    if (turnRow) view.jumpToRow(turnRow.key);
    else if ((call || at) && isLoaded) void jumpToCallOrMessage(session, destination);
    else if (view.hadLinkTarget && !destination.view) view.isFollowing.value = true;
    view.hadLinkTarget = Boolean(turn ?? call ?? at);
  }, [session.view, isLoaded, destination]);
}

function firstRowOfTurn(session: Session, turnNumber: number): Row | undefined {
  const turn = session.turns.value[turnNumber - 1];
  return turn ? session.rows.value[turn.row] : undefined;
}

async function jumpToCallOrMessage({ source, view }: Session, { call = "", at }: Route): Promise<void> {
  try {
    const path = at ? await source.locateMessage?.(at) : await source.locateCall?.(call);
    if (path) view.jumpToPart(path);
  } catch (error) {
    warn("The target of the link could not be located.", error);
  }
}
