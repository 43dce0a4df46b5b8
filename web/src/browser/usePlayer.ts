// The clock of a replay.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Take } from "../wire";

/** `start` and `end` show the whole page. A step travels to its place, ripples, and dwells on its outcome. */
export type Phase = "start" | "travel" | "ripple" | "dwell" | "end";
type Moment = { phase: Phase; step: number };

export type Player = {
  phase: Phase;
  /** `null` before the first step and after the last. */
  step: number | null;
  isPlaying: boolean;
  play(): void;
  pause(): void;
  seek(step: number): void;
};

const LASTS: Record<Phase, number> = { start: 620, travel: 680, ripple: 240, dwell: 620, end: 680 };
const END: Moment = { phase: "end", step: 0 };

const isCalm = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

function after({ phase, step }: Moment, takes: Take[]): Moment {
  if (phase === "travel" && takes[step]?.place) return { phase: "ripple", step };
  if (phase === "travel" || phase === "ripple") return { phase: "dwell", step };
  const next = phase === "start" ? 0 : step + 1;
  return next < takes.length ? { phase: isCalm() ? "dwell" : "travel", step: next } : END;
}

export function usePlayer(takes: Take[], isShown: boolean): Player {
  const [moment, setMoment] = useState(END);
  const [isPlaying, setPlaying] = useState(false);
  useLayoutEffect(() => {
    if (!isShown) setPlaying(false);
    if (!isPlaying || !isShown) return;
    const next = (): void => (moment.phase === "end" ? setPlaying(false) : setMoment(after(moment, takes)));
    // With nothing moving, a step stays for as long as it would have taken.
    const timer = setTimeout(next, LASTS[moment.phase] + (isCalm() ? LASTS.travel : 0));
    return () => clearTimeout(timer);
  }, [moment, isPlaying, isShown]);
  const { phase, step } = moment;
  return {
    phase,
    step: phase === "start" || phase === "end" ? null : step,
    isPlaying,
    play() {
      if (phase === "end") setMoment({ phase: "start", step: 0 });
      setPlaying(true);
    },
    pause: () => setPlaying(false),
    seek: (to) => setMoment({ phase: isPlaying && !isCalm() ? "travel" : "dwell", step: to }),
  };
}
