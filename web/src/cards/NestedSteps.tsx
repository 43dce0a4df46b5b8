// A sub-agent's work. While it runs, its rows come at a pace that can be read.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useSession } from "../session/Session";
import type { Reading } from "../session/ViewState";
import { Entry } from "../transcript/Entry";
import { Many } from "../widgets/LazyList";
import type { Card as CardView, Step } from "../wire";
import { Card } from "./Card";

const PACE_MS = 450;

/** A sub-agent's subtitle, which counts only the rows that have been revealed. */
export function useRevealedWork(id: string, { body, since, head }: CardView, open: boolean): string | null {
  const { reading } = useSession();
  if (body.kind !== "agent" || since === null || !open || reading.target.value?.place.includes(id))
    return head.subtitle;
  return body.so_far[Math.max(revealedOf(reading, id, body.so_far.length, since).value, 1) - 1] ?? null;
}

/** Rows that would have come before the reader did are shown at once. */
function revealedOf(reading: Reading, id: string, calls: number, since: number | null): Signal<number> {
  return reading.kept(
    `revealed:${id}`,
    since === null ? calls : Math.min(calls, Math.floor((Date.now() - since) / PACE_MS)),
  );
}

/** `since` is when the sub-agent began, if it is running. */
export function Steps({
  id,
  steps,
  since,
}: {
  id: string;
  steps: Step[];
  since: number | null;
}): JSX.Element {
  const { reading } = useSession();
  const running = since !== null;
  const calls = steps.filter((step) => step.is_work);
  const revealed = revealedOf(reading, id, calls.length, since);
  const count = Math.max(revealed.value, 1);
  const isBehind = running && count < calls.length;
  useEffect(() => {
    const next = (): void => {
      revealed.value = count + 1;
    };
    const timer = isBehind ? setTimeout(next, PACE_MS) : 0;
    return () => clearTimeout(timer);
  }, [isBehind, count]);

  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (running) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [running, count]);

  // What a search or a link leads to cannot be held back.
  const paced = running && !reading.target.value?.place.includes(id);
  const shown = paced ? calls.slice(0, count) : steps;
  return (
    <div class="steps" data-paced={paced || undefined} ref={list}>
      <Many items={shown} keyOf={(step) => step.part.key}>
        {({ part, is_call }, index) =>
          is_call ? (
            <Card
              key={part.key}
              of={part}
              step={!paced ? "settled" : index === shown.length - 1 ? "last" : "earlier"}
            />
          ) : (
            <Entry key={part.key} of={part} />
          )
        }
      </Many>
    </div>
  );
}
