// The list inside a card of what a sub-agent did, or of the calls that a script made.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useSession } from "../session/context";
import { LazyList } from "../widgets/LazyList";
import type { Step } from "../wire";
import { type StepPosition, useNestedComponents } from "./nesting";
import { isPaced, MS_PER_REVEALED_STEP, revealedStepCount } from "./pacing";

type Props = {
  cardKey: string;
  steps: Step[];
  /** The time at which the card's call began, or null if it is not running. */
  since: number | null;
};

export function NestedSteps({ cardKey, steps, since }: Props): JSX.Element {
  const { view } = useSession();
  const { Card, Entry } = useNestedComponents();
  const list = useRef<HTMLDivElement>(null);
  const isRunning = since !== null;
  const workSteps = steps.filter((step) => step.is_work);
  const revealed = revealedStepCount(view, cardKey, workSteps.length, since);
  const revealedCount = revealed.value;
  const hasMoreToReveal = isRunning && revealedCount < workSteps.length;

  useEffect(() => {
    if (!hasMoreToReveal) return;
    const timer = setTimeout(() => {
      revealed.value = revealedCount + 1;
    }, MS_PER_REVEALED_STEP);
    return () => clearTimeout(timer);
  }, [hasMoreToReveal, revealedCount]);

  useLayoutEffect(() => {
    if (isRunning) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [isRunning, revealedCount]);

  const paced = isPaced(view, cardKey, since);
  const shownSteps = paced ? workSteps.slice(0, revealedCount) : steps;

  function positionOf(index: number): StepPosition {
    return paced && index === shownSteps.length - 1 ? "latest" : "other";
  }

  function renderStep({ part, is_call }: Step, index: number): JSX.Element {
    if (is_call) return <Card key={part.key} partRef={part} stepPosition={positionOf(index)} />;
    return <Entry key={part.key} partRef={part} />;
  }

  return (
    <div class="steps" data-paced={paced || undefined} ref={list}>
      <LazyList items={shownSteps} keyOf={(step) => step.part.key}>
        {renderStep}
      </LazyList>
    </div>
  );
}
