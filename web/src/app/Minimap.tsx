// The column of ticks at the right, one for each turn. In a long session a tick stands for several turns,
// but the pointer's exact position still picks a single one.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useSession } from "../session/context";
import { goToTurn, turnIndexOfRow } from "../session/navigation";
import { StatusMark } from "../widgets/StatusMark";
import { SummaryLine } from "../widgets/SummaryLine";
import { BriefVerdictChip } from "../widgets/VerdictChip";
import type { Turn } from "../wire";
import { translate } from "../words";

const MAX_TICKS = 90;
const ARROW_DIRECTIONS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

type Tick = {
  tone: "waiting" | "failed" | "plain";
  /** The fraction of the tick's turns in which something failed. */
  failedShare: number;
};

function tickFor(turns: Turn[]): Tick {
  const failedTurns = turns.filter((turn) => turn.status === "error" || turn.has_failed_call);
  const failedShare = failedTurns.length / turns.length;
  if (turns.some((turn) => turn.status === "blocked")) return { tone: "waiting", failedShare };
  return { tone: failedShare > 0 ? "failed" : "plain", failedShare };
}

function ticksFor(turns: Turn[], turnsPerTick: number): Tick[] {
  const ticks: Tick[] = [];
  for (let start = 0; start < turns.length; start += turnsPerTick) {
    ticks.push(tickFor(turns.slice(start, start + turnsPerTick)));
  }
  return ticks;
}

export function Minimap(): JSX.Element | null {
  const session = useSession();
  const { view } = session;
  const turns = session.turns.value;
  // This is the index of the turn that the pointer or the arrow keys have picked.
  const [previewIndex, setPreviewIndex] = useState<number | null>(null);
  const turnsPerTick = Math.ceil(turns.length / MAX_TICKS);
  const ticks = useMemo(() => ticksFor(turns, turnsPerTick), [turns]);
  if (turns.length < 2) return null;

  const lastIndex = turns.length - 1;
  // The last tick may stand for fewer turns than the others, but it is just as tall.
  const heightInTurns = ticks.length * turnsPerTick;

  function clampToTurns(index: number): number {
    return Math.min(Math.max(index, 0), lastIndex);
  }

  function turnOnScreen(): number {
    if (view.isFollowing.value) return lastIndex;
    return clampToTurns(turnIndexOfRow(session, view.topRow.value));
  }

  function turnUnderPointer(event: MouseEvent & { currentTarget: HTMLElement }): number {
    const box = event.currentTarget.getBoundingClientRect();
    const fraction = (event.clientY - box.top) / box.height;
    return clampToTurns(Math.floor(fraction * heightInTurns));
  }

  const turnIndex = previewIndex ?? turnOnScreen();
  const turn = turns[turnIndex];
  const currentTick = Math.floor(turnIndex / turnsPerTick);

  function onKeyDown(event: KeyboardEvent): void {
    const direction = ARROW_DIRECTIONS[event.key];
    if (direction) {
      event.preventDefault();
      setPreviewIndex(clampToTurns(turnIndex + direction));
    } else if (event.key === "Enter") {
      event.preventDefault();
      goToTurn(turnIndex);
    }
  }

  return (
    <div class="minimap">
      <div
        class="ticks"
        role="slider"
        tabIndex={0}
        aria-label={translate("turns")}
        aria-orientation="vertical"
        aria-valuemin={1}
        aria-valuemax={turns.length}
        aria-valuenow={turnIndex + 1}
        aria-valuetext={`${translate("turn", { x: turnIndex + 1 })}: ${turn?.prompt}`}
        onPointerMove={(event) => setPreviewIndex(turnUnderPointer(event))}
        onPointerLeave={() => setPreviewIndex(null)}
        onBlur={() => setPreviewIndex(null)}
        onClick={(event) => goToTurn(turnUnderPointer(event))}
        onKeyDown={onKeyDown}
      >
        {ticks.map(({ tone, failedShare }, index) => (
          <i
            data-tone={tone}
            style={{ "--failed": failedShare }}
            data-current={index === currentTick || undefined}
          />
        ))}
      </div>
      {previewIndex !== null && turn && (
        <TurnPreview
          turn={turn}
          number={turnIndex + 1}
          topPercent={(100 * (turnIndex + 0.5)) / heightInTurns}
        />
      )}
    </div>
  );
}

function TurnPreview({
  turn,
  number,
  topPercent,
}: {
  turn: Turn;
  number: number;
  topPercent: number;
}): JSX.Element {
  return (
    <div class="preview" style={{ top: `${topPercent}%` }}>
      <div class="row">
        {turn.status && <StatusMark state={turn.status} />}
        <span class="dim small">{number}</span>
        <span class="cut">{turn.prompt}</span>
        {turn.verdict && <BriefVerdictChip chip={turn.verdict} />}
      </div>
      {turn.line && (
        <div class="row dim small">
          <SummaryLine line={turn.line} />
        </div>
      )}
    </div>
  );
}
