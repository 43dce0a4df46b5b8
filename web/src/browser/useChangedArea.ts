// Gives the replay somewhere to look when a step's place is not known: where its screenshot changed.

import { useLayoutEffect, useState } from "preact/hooks";
import { warn } from "../log";
import { useSession } from "../session/context";
import type { Area, BrowserCard, Part, Picture } from "../wire";
import { findChangedArea } from "./changedArea";

/** An `area` of null means that there is none, or that the comparison is still under way. */
type Comparison = { before: Part; area: Area | null; finished: Promise<void> };

/** Comparisons, by the later of their two images. */
const comparisons = new WeakMap<Part, Comparison>();

/** Returns the step's frames before and after, or none if it has a place or no frame of its own. */
function framesToCompare({ frames, takes }: BrowserCard, stepIndex: number | null): Picture[] {
  const take = stepIndex === null ? undefined : takes[stepIndex];
  if (!take || take.place || take.before === take.after) return [];
  return [take.before, take.after].flatMap((index) => frames[index] ?? []);
}

function compare(before: Part | undefined, after: Part | undefined): Comparison | null {
  if (before?.kind !== "image" || after?.kind !== "image") return null;
  const known = comparisons.get(after);
  if (known?.before === before) return known;
  const finished = findChangedArea(before.url, after.url).then(
    (area) => {
      comparison.area = area;
    },
    (error: unknown) => warn("Two screenshots could not be compared.", error),
  );
  const comparison: Comparison = { before, area: null, finished };
  comparisons.set(after, comparison);
  return comparison;
}

/** Loads and compares the step's frames. Returns the area that changed, once that is known. */
export function useChangedArea(browser: BrowserCard, stepIndex: number | null): Area | null {
  const { parts } = useSession();
  const [, setLastFinished] = useState<Comparison | null>(null);
  const frames = framesToCompare(browser, stepIndex);
  const [before, after] = frames.map((frame) => parts.get(frame.data.key));
  const comparison = compare(before, after);

  useLayoutEffect(() => {
    for (const frame of frames) parts.want(frame.data);
  }, [parts, browser, stepIndex]);

  useLayoutEffect(() => {
    void comparison?.finished.then(() => setLastFinished(comparison));
  }, [comparison]);

  return comparison?.area ?? null;
}
