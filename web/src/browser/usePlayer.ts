// Moves a replay through its steps as time passes.

import { useLayoutEffect, useState } from "preact/hooks";
import type { ReplayStep } from "../wire";

/**
 * At the `start` and the `end`, the whole screenshot is shown. In each step the pointer first has to `travel`
 * to where the step acted, then makes a `ripple` there, and then the replay will `dwell` on the outcome.
 */
export type Phase = "start" | "travel" | "ripple" | "dwell" | "end";

export type Player = {
  phase: Phase;
  /** This is null before the first step and after the last. */
  stepIndex: number | null;
  isPlaying: boolean;
  play(): void;
  pause(): void;
  seek(stepIndex: number): void;
};

type Position = { phase: Phase; stepIndex: number };

const PHASE_DURATION_MS: Record<Phase, number> = {
  start: 620,
  travel: 680,
  ripple: 240,
  dwell: 620,
  end: 680,
};
const START: Position = { phase: "start", stepIndex: 0 };
const END: Position = { phase: "end", stepIndex: 0 };

function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** With reduced motion the travel is skipped. Its time is added, so that a step stays for about as long. */
function durationOf(phase: Phase): number {
  const skippedTravel = prefersReducedMotion() ? PHASE_DURATION_MS.travel : 0;
  return PHASE_DURATION_MS[phase] + skippedTravel;
}

function startOfStep(stepIndex: number): Position {
  return { phase: prefersReducedMotion() ? "dwell" : "travel", stepIndex };
}

function nextPosition({ phase, stepIndex }: Position, takes: ReplayStep[]): Position {
  switch (phase) {
    case "start":
      return takes.length > 0 ? startOfStep(0) : END;
    case "travel":
      return { phase: takes[stepIndex]?.place ? "ripple" : "dwell", stepIndex };
    case "ripple":
      return { phase: "dwell", stepIndex };
    case "dwell":
      return stepIndex + 1 < takes.length ? startOfStep(stepIndex + 1) : END;
    case "end":
      return END;
  }
}

/** The player starts paused at the end. It pauses whenever `isVisible` turns false. */
export function usePlayer(takes: ReplayStep[], isVisible: boolean): Player {
  const [position, setPosition] = useState<Position>(END);
  const [isPlaying, setIsPlaying] = useState(false);
  const { phase } = position;

  useLayoutEffect(() => {
    if (!isVisible) setIsPlaying(false);
    if (!isVisible || !isPlaying) return;
    const timer = setTimeout(() => {
      if (phase === "end") setIsPlaying(false);
      else setPosition(nextPosition(position, takes));
    }, durationOf(phase));
    return () => clearTimeout(timer);
  }, [position, isPlaying, isVisible]);

  return {
    phase,
    stepIndex: phase === "start" || phase === "end" ? null : position.stepIndex,
    isPlaying,
    play(): void {
      if (phase === "end") setPosition(START);
      setIsPlaying(true);
    },
    pause(): void {
      setIsPlaying(false);
    },
    seek(stepIndex: number): void {
      setPosition(isPlaying ? startOfStep(stepIndex) : { phase: "dwell", stepIndex });
    },
  };
}
