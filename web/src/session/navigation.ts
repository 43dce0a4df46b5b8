// Moving about a session: by line, by turn and by failure.

import { go } from "../route";
import type { Session } from "./Session";

export type Step = 1 | -1;

/** The index of the turn that holds `row`, or -1 before the first. */
export function turnAt(session: Session, row: number): number {
  return session.turns.value.findLastIndex((turn) => turn.row <= row);
}

/** The row that was last jumped to, if it is still on screen. */
function targetRow(session: Session): number | undefined {
  const key = session.reading.target.value?.place[0];
  const box = document.querySelector(`[data-row="${key}"]`)?.getBoundingClientRect();
  if (!box || box.bottom < 0 || box.top > innerHeight) return undefined;
  return session.rows.value.findIndex((row) => row.key === key);
}

export function stepTurn(session: Session, step: Step): void {
  const { turns, reading } = session;
  const row =
    targetRow(session) ?? (reading.following.value ? Number.POSITIVE_INFINITY : reading.topRow.value);
  const next = step > 0 ? turnAt(session, row) + 1 : turnAt(session, row - 1);
  if (turns.value[next]) go({ turn: String(next + 1) });
}

export function failures(session: Session): { row: number; place: string[] }[] {
  return session.rows.value.flatMap(({ key, failures }, row) =>
    failures.map((card) => ({ row, place: [key, card] })),
  );
}

/** Goes to the next failure, and from the last one round to the first. */
export function stepFailure(session: Session, step: Step): void {
  const { reading } = session;
  const all = failures(session);
  const card = targetRow(session) === undefined ? undefined : reading.target.value?.place[1];
  const current = all.findIndex(({ place }) => place[1] === card);
  const from = reading.following.value && step < 0 ? Number.POSITIVE_INFINITY : reading.topRow.value;
  const nearest =
    step > 0
      ? Math.max(
          0,
          all.findIndex(({ row }) => row >= from),
        )
      : all.findLastIndex(({ row }) => row < from);
  const next = all.at(current < 0 ? nearest : (current + step) % all.length);
  if (next) reading.reveal({ place: next.place });
}

/** Moves the focus among the lines that are drawn. Scrolling to one draws those beyond it. */
export function stepLine(session: Session, step: Step): void {
  const stops = [...document.querySelectorAll<HTMLElement>("[data-stop]")].filter(
    (stop) => !stop.closest("[inert]"),
  );
  const top = document.querySelector(".scroller")?.getBoundingClientRect().top ?? 0;
  const visible = stops.filter(
    (stop) => stop.getBoundingClientRect().bottom > top && stop.getBoundingClientRect().top < innerHeight,
  );
  const focused = visible.find((stop) => stop === document.activeElement);
  const next = focused ? stops[stops.indexOf(focused) + step] : visible.at(step > 0 ? 0 : -1);
  if (step < 0) session.reading.following.value = false;
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

export function toLeftOff({ reading }: Session): void {
  if (reading.leftOff.value) reading.reveal({ place: [reading.leftOff.value], toStart: true });
}

export function toStart(session: Session): void {
  const first = session.rows.value[0];
  if (first) session.reading.reveal({ place: [first.key], toStart: true });
}
