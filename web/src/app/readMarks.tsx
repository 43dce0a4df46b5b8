// Keeps the reader's place: asks where they left off, and then notes how far they come.

import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { toLeftOff } from "../session/navigation";
import { type Session, useSession } from "../session/Session";
import { onVisibility } from "../source/http";
import { Icon } from "../widgets/Icon";
import { say } from "../words";

/** What is on screen for less than this has not been read. */
const READING_MS = 700;

function keepMarking({ source, reading, rows }: Session, until: AbortSignal): void {
  let [timer, noted] = [0, ""];
  const note = (): void => {
    const unseen = reading.following.peek() ? undefined : rows.peek()[reading.bottomRow.peek() + 1];
    const place = unseen?.key ?? JSON.stringify(rows.peek().at(-1));
    timer = 0;
    if (place !== noted) source.mark?.(unseen?.key ?? null).catch(() => {});
    noted = place;
  };
  const stop = effect(() => {
    void [rows.value, reading.following.value, reading.bottomRow.value];
    timer ||= setTimeout(note, READING_MS);
  });
  until.addEventListener("abort", () => {
    stop();
    clearTimeout(timer);
  });
}

export function useReadMarks(session: Session): void {
  const isLoaded = session.header.value !== null;
  useEffect(() => {
    const stop = new AbortController();
    onVisibility(stop.signal, async (until) => {
      if (document.hidden || !isLoaded || !session.source.leftOff) return;
      const row = await session.source.leftOff().catch(() => null);
      if (until.aborted) return;
      if (row) session.reading.leftOff.value = row;
      keepMarking(session, until);
    });
    return () => stop.abort();
  }, [session, isLoaded]);
}

/** Leads up to the line, while the reader is at the end and it is out of sight. */
export function ToLeftOff(): JSX.Element | null {
  const session = useSession();
  const { leftOff, topRow, following } = session.reading;
  const index = leftOff.value ? session.rows.value.findIndex((row) => row.key === leftOff.value) : -1;
  if (index < 0 || index >= topRow.value || !following.value) return null;
  return (
    <button type="button" class="button jump-button at-top row" onClick={() => toLeftOff(session)}>
      <Icon name="up" />
      {say("left-off")}
    </button>
  );
}
