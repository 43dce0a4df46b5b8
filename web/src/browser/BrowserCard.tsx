// One card for a run of actions on a web page.

import type { JSX } from "preact";
import { Card } from "../cards/Card";
import { useSession } from "../session/Session";
import { Fold } from "../transcript/Entry";
import { Clip, Spans } from "../widgets/Code";
import { Icon } from "../widgets/Icon";
import { Many } from "../widgets/LazyList";
import type { BrowserStep, BrowserCard as Page, Ref } from "../wire";
import { say } from "../words";
import { Poster, Screen } from "./ReplayScreen";
import { type Player, usePlayer } from "./usePlayer";

type Props = { id: string; page: Page };

export function BrowserCard({ id, page }: Props): JSX.Element {
  const { reading, host } = useSession();
  const { live, address, frames, asks } = page;
  // The gallery shows folded cards too.
  const open =
    live || host.opensAll
      ? reading.isOpen(id, live || page.failed || frames.length > 1)
      : reading.isGroupOpen(id);
  const player = usePlayer(page.takes, open);
  const toggle = (): void => reading.setOpen(id, !open);
  const watch = (): void => {
    toggle();
    player.play();
  };
  const summary = (
    <>
      <span
        class="dot"
        role="img"
        aria-label={say(live ? "state-running" : page.failed ? "state-error" : "state-success")}
      />
      <span class="cut">
        {page.title}
        <span class="dim"> · {[page.count, page.duration].filter(Boolean).join(" · ")}</span>
      </span>
      {page.tag && <span class="chip">{page.tag}</span>}
    </>
  );
  const hasBar = open || frames.length > 0;
  return (
    <div class="browser" data-open={open} data-framed={hasBar} data-live={live} data-failed={page.failed}>
      {hasBar && (
        <button
          type="button"
          class="row browser-bar"
          data-stop={open || undefined}
          tabIndex={open ? 0 : -1}
          aria-expanded={open}
          onClick={toggle}
        >
          <span class="window-buttons" />
          <Icon name="globe" />
          {open && <span class="title">{page.title}</span>}
          {open && <span class="dim count">{page.count}</span>}
          {address && <span class="chip mono cut address">{address}</span>}
          <span class="grow" />
          {player.isPlaying ? (
            <span class="chip replaying">{say("replay")}</span>
          ) : (
            page.badge && <span class="chip badge">{page.badge}</span>
          )}
        </button>
      )}
      {frames.length > 0 &&
        (open ? <Screen page={page} player={player} /> : <Poster page={page} onPlay={watch} />)}
      {open && <Details id={id} page={page} player={frames.length > 0 ? player : null} />}
      {asks.length > 0 && (
        <div class="browser-asks">
          {asks.map((ask) => (
            <Card key={ask.key} of={ask} />
          ))}
        </div>
      )}
      {!(open && live) && (
        <button
          type="button"
          class="row fold outcome"
          data-stop={!open || undefined}
          aria-expanded={open}
          onClick={toggle}
        >
          {summary}
          {!hasBar && address && <span class="chip mono cut address">{address}</span>}
          <Icon name="right" />
        </button>
      )}
    </div>
  );
}

function Details({ id, page, player }: Props & { player: Player | null }): JSX.Element {
  const { steps, error, asks } = page;
  return (
    <div class="browser-details">
      <Many items={steps} keyOf={(step) => step.card.key}>
        {(step, index) => (
          <Row
            key={index}
            step={step}
            number={page.live ? null : index + 1}
            isCurrent={player?.step === index}
            showsCall={
              steps[index + 1]?.card.key !== step.card.key && !asks.some((ask) => ask.key === step.card.key)
            }
            onSeek={player && (() => player.seek(index))}
          />
        )}
      </Many>
      {error && (
        <div class="browser-error">
          <Clip id={`${id}:error`} owner={id} height={100}>
            {() => (
              <pre>
                <Spans code={error} />
              </pre>
            )}
          </Clip>
        </div>
      )}
      <Folded id={`${id}:thinking`} label={say("reasoning")} cards={page.thinking} alone />
      <Folded id={`${id}:reads`} label={page.reads_label} cards={page.reads} />
    </div>
  );
}

type RowProps = {
  step: BrowserStep;
  /** While the session is live, a step has a mark instead. */
  number: number | null;
  isCurrent: boolean;
  /** It is the last step of its call, which is shown under it on request. */
  showsCall: boolean;
  onSeek: (() => void) | null;
};

const MARKS = { active: "spinner", complete: "check", error: "cross", aborted: "stop" } as const;
const STATES = {
  active: "state-running",
  complete: "state-success",
  error: "state-error",
  aborted: "state-interrupted",
} as const;

function Row({ step: { said, state, card }, number, isCurrent, showsCall, onSeek }: RowProps): JSX.Element {
  const { reading } = useSession();
  const isRevealed = reading.isOpen(card.key, false);
  const reveal = (): void => reading.setOpen(card.key, !isRevealed);
  return (
    <>
      <div class="row step" data-state={state} aria-current={isCurrent ? "step" : undefined}>
        <button type="button" class="row grow" data-stop onClick={onSeek ?? reveal}>
          <span class="step-number" role="img" aria-label={say(STATES[state])}>
            {number ?? <Icon name={MARKS[state]} />}
          </span>
          <span
            class={said.target === null && state === "active" ? "verb cut" : "verb"}
            data-shimmer={state === "active" || undefined}
          >
            {said.verb}
          </span>
          {said.target && <span class="cut target">{said.target}</span>}
          {said.value && <span class="cut mono value">{said.value}</span>}
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={say("show-call")}
          title={say("show-call")}
          aria-expanded={isRevealed}
          onClick={reveal}
        >
          <Icon name="code" />
        </button>
      </div>
      {isRevealed && showsCall && <Card of={card} />}
    </>
  );
}

function Folded({
  id,
  label,
  cards,
  alone,
}: {
  id: string;
  label: string;
  cards: Ref[];
  alone?: boolean;
}): JSX.Element | null {
  const { reading } = useSession();
  const place = reading.target.value?.place ?? [];
  const open = reading.isOpen(
    id,
    cards.some((card) => place.includes(card.key)),
  );
  if (cards.length === 0) return null;
  return (
    <div class="folded-cards">
      <Fold id={id} open={open}>
        {label}
      </Fold>
      {open && (
        <Many items={cards} keyOf={(card) => card.key}>
          {(card) => <Card key={card.key} of={card} alone={alone} />}
        </Many>
      )}
    </div>
  );
}
