// The steps of a running sub-agent or script are revealed one by one, at a pace at which they can be read.

import type { Signal } from "@preact/signals";
import type { ViewState } from "../session/ViewState";
import { maxAgeOf } from "../time";
import type { Card } from "../wire";

export const MS_PER_REVEALED_STEP = 450;

/**
 * Returns the signal that counts a card's revealed steps. `since` is when the call began, if it is running.
 * The steps that would have been revealed before the user first saw the card are revealed at once.
 */
export function revealedStepCount(
  view: ViewState,
  cardKey: string,
  total: number,
  since: number | null,
): Signal<number> {
  let initial = total;
  if (since !== null) initial = Math.min(total, Math.floor(maxAgeOf(since) / MS_PER_REVEALED_STEP));
  // The first step is never held back.
  return view.remember(`revealed:${cardKey}`, Math.max(initial, 1));
}

/** Steps are not held back once a search or a link leads into the card, because its target must be shown. */
export function isPaced(view: ViewState, cardKey: string, since: number | null): boolean {
  return since !== null && !view.isOnJumpPath(cardKey);
}

/** Returns the subtitle of an open sub-agent's card, which counts only the steps that have been revealed. */
export function pacedSubtitle(view: ViewState, cardKey: string, card: Card): string | null {
  if (card.body.kind !== "agent" || !isPaced(view, cardKey, card.since)) return card.head.subtitle;
  const subtitleAfterEachStep = card.body.so_far;
  const count = revealedStepCount(view, cardKey, subtitleAfterEachStep.length, card.since).value;
  return subtitleAfterEachStep[count - 1] ?? null;
}
