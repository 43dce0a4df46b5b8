// The inside of an open browser card: its steps, its error, and its other calls.

import type { JSX } from "preact";
import { Card } from "../cards/Card";
import { useSession } from "../session/context";
import { Clip } from "../widgets/Clip";
import { HighlightedCode } from "../widgets/Code";
import { FoldButton } from "../widgets/FoldButton";
import { Icon, type IconName } from "../widgets/Icon";
import { LazyList } from "../widgets/LazyList";
import type { BrowserCard, BrowserStep, Ref, StepState, Word } from "../wire";
import { translate } from "../words";
import type { Player } from "./usePlayer";

const ERROR_CLIP_HEIGHT_PX = 100;

const STEP_MARKS: Record<StepState, { icon: IconName; label: Word }> = {
  active: { icon: "spinner", label: "state-running" },
  complete: { icon: "check", label: "state-success" },
  error: { icon: "cross", label: "state-error" },
  aborted: { icon: "stop", label: "state-interrupted" },
};

type Props = {
  id: string;
  browser: BrowserCard;
  /** This is null if there are no screenshots to replay. */
  player: Player | null;
};

export function BrowserDetails({ id, browser, player }: Props): JSX.Element {
  const { steps, error, asks } = browser;

  function renderStep(step: BrowserStep, index: number): JSX.Element {
    const isLastStepOfCall = steps[index + 1]?.card.key !== step.card.key;
    const isCallShownAsAsk = asks.some((ask) => ask.key === step.card.key);
    return (
      <StepRow
        key={index}
        step={step}
        isCurrent={player?.stepIndex === index}
        holdsCallCard={isLastStepOfCall && !isCallShownAsAsk}
        onSeek={player ? () => player.seek(index) : null}
      />
    );
  }

  return (
    <div class="browser-details">
      <LazyList items={steps} keyOf={(step) => step.card.key}>
        {renderStep}
      </LazyList>
      {error && (
        <div class="browser-error">
          <Clip id={`${id}:error`} ownerKey={id} height={ERROR_CLIP_HEIGHT_PX}>
            <pre>
              <HighlightedCode code={error} />
            </pre>
          </Clip>
        </div>
      )}
      <FoldedCards
        id={`${id}:thinking`}
        label={translate("reasoning")}
        cards={browser.thinking}
        showsThinkingBare
      />
      <FoldedCards id={`${id}:reads`} label={browser.reads_label} cards={browser.reads} />
    </div>
  );
}

type StepRowProps = {
  step: BrowserStep;
  /** True if the replay is at this step. */
  isCurrent: boolean;
  /** True if the call's card is drawn under this step when the user opens it. One call can make several steps. */
  holdsCallCard: boolean;
  /** Moves the replay to this step. Without a replay, a click on the step opens its call. */
  onSeek: (() => void) | null;
};

function StepRow({ step, isCurrent, holdsCallCard, onSeek }: StepRowProps): JSX.Element {
  const { view } = useSession();
  const { verb, target, value, ending } = step.said;
  const mark = STEP_MARKS[step.state];
  const isActive = step.state === "active";
  // An active step has its whole sentence in `verb`, which may then be too long to fit.
  const isVerbWholeSentence = isActive && target === null;
  const isCallOpen = view.isOpen(step.card.key, false);

  function toggleCall(): void {
    view.setOpen(step.card.key, !isCallOpen);
  }

  return (
    <>
      <div class="row step" data-state={step.state} aria-current={isCurrent ? "step" : undefined}>
        <button type="button" class="row grow" data-stop onClick={onSeek ?? toggleCall}>
          <span class="step-mark" role="img" aria-label={translate(mark.label)}>
            <Icon name={mark.icon} />
          </span>
          <span class={isVerbWholeSentence ? "verb cut" : "verb"} data-shimmer={isActive || undefined}>
            {verb}
          </span>
          {target && <span class="cut target">{target}</span>}
          {value && <span class="cut mono value">{value}</span>}
          {ending && <span class="cut ending">{ending}</span>}
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={translate("show-call")}
          title={translate("show-call")}
          aria-expanded={isCallOpen}
          onClick={toggleCall}
        >
          <Icon name="code" />
        </button>
      </div>
      {isCallOpen && holdsCallCard && <Card partRef={step.card} />}
    </>
  );
}

type FoldedCardsProps = { id: string; label: string; cards: Ref[]; showsThinkingBare?: boolean };

/** Cards behind a fold, which opens by itself when a jump leads to one of them. */
function FoldedCards({ id, label, cards, showsThinkingBare }: FoldedCardsProps): JSX.Element | null {
  const { view } = useSession();
  if (cards.length === 0) return null;
  const holdsJumpTarget = cards.some((card) => view.isOnJumpPath(card.key));
  const isOpen = view.isOpen(id, holdsJumpTarget);
  return (
    <div class="folded-cards">
      <FoldButton id={id} isOpen={isOpen}>
        {label}
      </FoldButton>
      {isOpen && (
        <LazyList items={cards} keyOf={(card) => card.key}>
          {(card) => <Card key={card.key} partRef={card} showsThinkingBare={showsThinkingBare} />}
        </LazyList>
      )}
    </div>
  );
}
