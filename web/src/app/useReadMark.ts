// Keeps the user's place in a session. It first asks where they left off, and then saves how far they read.

import { useEffect } from "preact/hooks";
import { warn } from "../log";
import type { Session } from "../session/Session";
import { whileVisible } from "../visibility";

/** A row that is on screen for less time than this has not been read. */
const MIN_READING_TIME_MS = 700;

export function useReadMark(session: Session): void {
  const isLoaded = session.header.value !== null;
  useEffect(() => {
    if (!isLoaded || !session.source.loadReadMark) return;
    const stop = new AbortController();
    whileVisible(stop.signal, async (until) => {
      const firstUnreadKey = await loadReadMark(session);
      if (until.aborted) return;
      if (firstUnreadKey) session.view.firstUnreadKey.value = firstUnreadKey;
      keepSavingReadMark(session, until);
    });
    return () => stop.abort();
  }, [session, isLoaded]);
}

async function loadReadMark({ source }: Session): Promise<string | null | undefined> {
  try {
    return await source.loadReadMark?.();
  } catch (error) {
    warn("The read mark could not be loaded.", error);
    return null;
  }
}

function keepSavingReadMark({ source, view, rows }: Session, until: AbortSignal): void {
  let timer: number | undefined;
  let savedPosition = "";

  async function save(): Promise<void> {
    timer = undefined;
    const firstUnread = view.isFollowing.peek() ? undefined : rows.peek()[view.bottomRow.peek() + 1];
    // At the end, the position includes the last row's revision, so the mark is saved again when that row grows.
    const position = firstUnread?.key ?? JSON.stringify(rows.peek().at(-1));
    if (position === savedPosition) return;
    savedPosition = position;
    try {
      await source.saveReadMark?.(firstUnread?.key ?? null);
    } catch (error) {
      warn("The read mark could not be saved.", error);
    }
  }

  function scheduleSave(): void {
    if (timer === undefined) timer = setTimeout(save, MIN_READING_TIME_MS);
  }

  const unsubscribers = [
    rows.subscribe(scheduleSave),
    view.isFollowing.subscribe(scheduleSave),
    view.bottomRow.subscribe(scheduleSave),
  ];
  until.addEventListener("abort", () => {
    for (const unsubscribe of unsubscribers) unsubscribe();
    clearTimeout(timer);
  });
}
