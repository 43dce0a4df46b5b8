// Chooses the page's language, and remembers the user's choice.

import { effect } from "@preact/signals";
import { isExport, readInlineJson } from "./page";
import { readSetting, saveSetting } from "./storage";
import { type Lang, lang, vocabularies } from "./words";

/** Loads the words that came in the HTML, and picks the saved language or else the HTML's own. */
export function loadLanguage(): void {
  Object.assign(vocabularies, readInlineJson("words"));
  const saved = isExport ? null : readSetting("lang");
  const wanted = saved ?? document.documentElement.lang;
  lang.value = wanted === "zh" ? "zh" : "en";
  effect(() => {
    document.documentElement.lang = lang.value;
  });
}

export function setLanguage(next: Lang): void {
  // An export holds its session in one language, so it cannot change to another.
  if (isExport) return;
  saveSetting("lang", next);
  lang.value = next;
}

export function toggleLanguage(): void {
  setLanguage(lang.value === "en" ? "zh" : "en");
}
