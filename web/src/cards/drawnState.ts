import type { CallState, Card } from "../wire";

/** Returns the state whose mark and colours a card has. A failed check makes it an error. */
export function drawnState(card: Card): CallState {
  return card.has_failed_check ? "error" : card.state;
}
