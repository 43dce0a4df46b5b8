// The replies that the user has given so far to each ask's questions.

import type { Signal } from "@preact/signals";
import type { ViewState } from "../session/ViewState";
import type { Reply } from "../wire";

export type FormState = { questionIndex: number; replies: Reply[] };

/** The forms by their asks' ids. An ask has one once the user has begun to answer it. */
export function formDrafts(view: ViewState): Signal<Record<string, FormState>> {
  return view.rememberDraft<Record<string, FormState>>("forms", {});
}

export function formFor(view: ViewState, askId: string): FormState | undefined {
  const forms = formDrafts(view).value;
  return Object.hasOwn(forms, askId) ? forms[askId] : undefined;
}

/** A `form` of null forgets the replies. */
export function setForm(view: ViewState, askId: string, form: FormState | null): void {
  const drafts = formDrafts(view);
  const others = Object.entries(drafts.peek()).filter(([id]) => id !== askId);
  drafts.value = Object.fromEntries(form === null ? others : [...others, [askId, form]]);
}
