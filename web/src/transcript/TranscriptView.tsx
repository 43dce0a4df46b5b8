// The list of rows. Only those near the screen are in the document.

import type { ComponentChild, JSX } from "preact";
import { memo } from "preact/compat";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { useSession } from "../session/Session";
import type { Target } from "../session/ViewState";
import { Icon } from "../widgets/Icon";
import type { Row } from "../wire";
import { say } from "../words";
import { Entry } from "./Entry";
import { keepMarked, matchesIn } from "./highlights";

/** This near the end counts as being there. */
const NEAR_END = 24;
/** How long a jump keeps to its target while what is around it loads. */
const SETTLING_MS = 900;

type RowProps = { id: string; rev: number; turn?: number; isFirst: boolean; isNew: boolean };

const ListRow = memo(({ id, rev, turn, isFirst, isNew }: RowProps) => (
  <div class="column" data-row={id} data-first={isFirst || undefined}>
    {isNew && <p class="left-off">{say("left-off")}</p>}
    <Entry of={{ key: id, rev }} turn={turn} />
  </div>
));

/**
 * Brings a target into view, until it has settled or the reader takes over. Returns how to stop.
 * `offset` is where its row is thought to be, which changes as the rows around it are measured.
 */
function pursue(
  scroller: HTMLElement,
  { place, toStart }: Target,
  query: string,
  offset: () => number,
): () => void {
  const limit = performance.now() + 10 * SETTLING_MS;
  let [frame, deadline] = [0, limit];
  let found: HTMLElement | null = null;
  const done = new AbortController();
  const step = (): void => {
    if (!scroller.querySelector(`[data-row="${place[0]}"]`)) scroller.scrollTop = offset();
    const element = scroller.querySelector<HTMLElement>(
      `[data-key="${place.at(-1)}"]:not([data-kind=loading])`,
    );
    if (element && element !== found) {
      [found, deadline] = [element, performance.now() + SETTLING_MS];
      if (!toStart) element.animate({ backgroundColor: ["var(--flash)", "transparent"] }, 1600);
      if (!query)
        element
          .querySelector<HTMLElement>("[data-stop]")
          ?.focus({ preventScroll: true, focusVisible: false });
      element.scrollIntoView({ block: "nearest" });
    }
    if (element) {
      const match = matchesIn(element, toStart ? "" : query)[0];
      const box = (match ?? element).getBoundingClientRect();
      // The text may still be on its way.
      if (query && !toStart && !match && performance.now() < limit)
        deadline = performance.now() + SETTLING_MS;
      const gap = box.top - scroller.getBoundingClientRect().top - (toStart ? 0 : scroller.clientHeight / 4);
      if (Math.abs(gap) > 1) scroller.scrollTop += gap;
    }
    if (performance.now() < deadline) frame = requestAnimationFrame(step);
  };
  const stop = (): void => {
    cancelAnimationFrame(frame);
    done.abort();
  };
  frame = requestAnimationFrame(() => {
    for (const name of ["wheel", "pointerdown", "keydown"])
      addEventListener(name, stop, { signal: done.signal, passive: true });
    step();
  });
  return stop;
}

/** The rows in which the selection starts and ends. They stay in the document, or it would be lost. */
function useSelectedRows(rows: Row[]): number[] {
  const [keys, setKeys] = useState("");
  useEffect(() => {
    const rowOf = (node?: Node | null): string =>
      node?.parentElement?.closest<HTMLElement>("[data-row]")?.dataset.row ?? "";
    const note = (): void => {
      const selection = getSelection();
      setKeys(
        selection?.isCollapsed === false
          ? `${rowOf(selection.anchorNode)} ${rowOf(selection.focusNode)}`
          : "",
      );
    };
    document.addEventListener("selectionchange", note);
    return () => document.removeEventListener("selectionchange", note);
  }, []);
  const indexes = keys ? keys.split(" ").map((key) => rows.findIndex((row) => row.key === key)) : [];
  return indexes.filter((index) => index >= 0);
}

type Props = { covered?: boolean; takesFocus?: boolean; children?: ComponentChild };

export function Transcript({ covered, takesFocus, children }: Props): JSX.Element {
  const { rows, turns, reading } = useSession();
  const { following, target, query } = reading;
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const last = useRef({ top: 0, height: 0 });
  const turnByRow = useMemo(
    () => new Map(turns.value.map((turn, index) => [turn.row, index + 1])),
    [turns.value],
  );
  const selected = useSelectedRows(rows.value);
  const leftOff = reading.leftOff.value;

  const isAtEnd = (box: HTMLElement): boolean =>
    box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;
  const keepToEnd = (): void => {
    const box = scroller.current;
    if (box && following.peek()) box.scrollTop = box.scrollHeight;
  };
  const onScroll = (): void => {
    const box = scroller.current;
    if (!box) return;
    // The list also scrolls itself as it measures rows, and then its height changes too.
    const moved = box.scrollHeight === last.current.height ? box.scrollTop - last.current.top : 0;
    last.current = { top: box.scrollTop, height: box.scrollHeight };
    if (moved < 0 && !isAtEnd(box)) following.value = false;
    if (moved > 0 && isAtEnd(box)) following.value = true;
    reading.topRow.value = list.current?.findItemIndex(box.scrollTop + 8) ?? 0;
    reading.bottomRow.value = list.current?.findItemIndex(box.scrollTop + box.clientHeight) ?? 0;
  };
  const onWheel = (event: WheelEvent): void => {
    if (event.deltaY < 0 && scroller.current?.scrollTop) following.value = false;
  };

  const [isAway, setAway] = useState(false);
  useEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    const look = (): void => setAway(!isAtEnd(box));
    const observer = new ResizeObserver(() => {
      keepToEnd();
      look();
    });
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.addEventListener("scroll", look);
    if (takesFocus) box.focus();
    // A change of language makes a new list, which goes back to where the last one was.
    const top = rows.peek()[reading.topRow.peek() || -1];
    if (top && !following.peek()) reading.reveal({ place: [top.key], toStart: true });
    return () => observer.disconnect();
  }, []);
  useEffect(keepToEnd, [following.value]);
  useEffect(() => (scroller.current ? keepMarked(scroller.current, query.value) : undefined), [query.value]);
  useEffect(() => {
    const index = rows.peek().findIndex((row) => row.key === target.value?.place[0]);
    if (!scroller.current || !target.value || index < 0) return;
    return pursue(
      scroller.current,
      target.value,
      query.peek(),
      () => list.current?.getItemOffset(index) ?? 0,
    );
  }, [target.value]);

  const follow = (): void => {
    following.value = true;
  };
  return (
    <div class="transcript" inert={covered}>
      <section
        class="scroller"
        ref={scroller}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        aria-label={say("transcript")}
        onScroll={onScroll}
        onWheel={onWheel}
      >
        <Virtualizer ref={list} data={rows.value} bufferSize={600} itemSize={72} keepMounted={selected}>
          {(row: Row, index: number) => (
            <ListRow
              key={row.key}
              id={row.key}
              rev={row.rev}
              turn={turnByRow.get(index)}
              isFirst={index === 0}
              isNew={row.key === leftOff}
            />
          )}
        </Virtualizer>
        {rows.value.length === 0 && <p class="column dim empty-note">{say("empty")}</p>}
      </section>
      {children}
      {isAway && !covered && !following.value && (
        <button type="button" class="button jump-button row" onClick={follow}>
          <Icon name="down" />
          {say("latest")}
        </button>
      )}
    </div>
  );
}
