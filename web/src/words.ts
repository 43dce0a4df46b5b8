// The text of the page's own buttons and labels. It comes from the core, as the text of a card does.

import { signal } from "@preact/signals";
import type { Word } from "./wire";

export type Lang = "en" | "zh";
export type Vocabulary = Record<Word, string>;

export const lang = signal<Lang>("en");
export const vocabularies: Partial<Record<Lang, Vocabulary>> = {};

/** Returns `word` in the current language, with each placeholder such as `{x}` filled from `values`. */
export function translate(word: Word, values: Record<string, string | number> = {}): string {
  const template = vocabularies[lang.value]?.[word] ?? word;
  return template.replace(/\{(\w)\}/g, (_placeholder, name: string) => String(values[name]));
}
