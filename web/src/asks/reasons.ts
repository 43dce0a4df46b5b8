// The reasons for rejections, and the refinements of plans, that the user is typing.

import type { Signal } from "@preact/signals";
import type { ViewState } from "../session/ViewState";

/** The texts by their asks' ids. An ask has one for as long as its form is open. */
export function reasonDrafts(view: ViewState): Signal<Record<string, string>> {
  return view.rememberDraft<Record<string, string>>("reasons", {});
}

/** Returns null if the ask's form is closed. */
export function reasonFor(view: ViewState, askId: string): string | null {
  const reasons = reasonDrafts(view).value;
  return Object.hasOwn(reasons, askId) ? (reasons[askId] ?? null) : null;
}

/** A `text` of null closes the form. */
export function setReason(view: ViewState, askId: string, text: string | null): void {
  const drafts = reasonDrafts(view);
  const others = Object.entries(drafts.peek()).filter(([id]) => id !== askId);
  drafts.value = Object.fromEntries(text === null ? others : [...others, [askId, text]]);
}
