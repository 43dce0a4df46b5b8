// A map of the turns. In a long session a tick stands for several, and the pointer still picks one.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { go } from "../route";
import { turnAt } from "../session/navigation";
import { useSession } from "../session/Session";
import { Summary } from "../transcript/Entry";
import { Mark } from "../widgets/Icon";
import type { Turn } from "../wire";
import { say } from "../words";

const MAX_TICKS = 90;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/** `failed` is the share of a tick's turns in which something failed. */
type Tick = { tone: string; failed: number };

function tickOf(turns: Turn[]): Tick {
  const failed =
    turns.filter((turn) => turn.status === "error" || turn.line?.failure_note).length / turns.length;
  const isWaiting = turns.some((turn) => turn.status === "blocked");
  return { tone: isWaiting ? "waiting" : failed > 0 ? "failed" : "plain", failed };
}

export function Minimap(): JSX.Element | null {
  const session = useSession();
  const turns = session.turns.value;
  const [pointed, setPointed] = useState<number | null>(null);
  const size = Math.ceil(turns.length / MAX_TICKS);
  const ticks = useMemo(
    () =>
      Array.from({ length: Math.ceil(turns.length / size) }, (_, tick) =>
        tickOf(turns.slice(tick * size, (tick + 1) * size)),
      ),
    [turns],
  );
  if (turns.length < 2) return null;

  const within = (index: number): number => Math.min(Math.max(index, 0), turns.length - 1);
  const current = session.reading.following.value
    ? turns.length - 1
    : within(turnAt(session, session.reading.topRow.value));
  const under = (event: MouseEvent & { currentTarget: HTMLElement }): number => {
    const box = event.currentTarget.getBoundingClientRect();
    return within(Math.floor(((event.clientY - box.top) / box.height) * ticks.length * size));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step) setPointed(within((pointed ?? current) + step));
    else if (event.key === "Enter") go({ turn: String((pointed ?? current) + 1) });
    else return;
    event.preventDefault();
  };
  const index = pointed ?? current;
  const turn = turns[index];
  return (
    <div class="minimap">
      <div
        class="ticks"
        role="slider"
        tabIndex={0}
        aria-label={say("turns")}
        aria-orientation="vertical"
        aria-valuemin={1}
        aria-valuemax={turns.length}
        aria-valuenow={index + 1}
        aria-valuetext={`${say("turn", { x: index + 1 })}: ${turn?.prompt}`}
        onPointerMove={(event) => setPointed(under(event))}
        onPointerLeave={() => setPointed(null)}
        onBlur={() => setPointed(null)}
        onClick={(event) => go({ turn: String(under(event) + 1) })}
        onKeyDown={onKeyDown}
      >
        {ticks.map(({ tone, failed }, tick) => (
          <i
            data-tone={tone}
            style={{ "--failed": failed }}
            data-current={tick === Math.floor(index / size) || undefined}
          />
        ))}
      </div>
      {pointed !== null && turn && (
        <div class="preview" style={{ top: `${(100 * (index + 0.5)) / (ticks.length * size)}%` }}>
          <div class="row">
            {turn.status && <Mark state={turn.status} />}
            <span class="dim small">{index + 1}</span>
            <span class="cut">{turn.prompt}</span>
          </div>
          {turn.line && (
            <div class="row dim small">
              <Summary line={turn.line} />
            </div>
          )}
        </div>
      )}
    </div>
  );
}
