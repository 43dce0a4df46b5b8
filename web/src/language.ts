// The document's language, and the words that came in it.

import { effect } from "@preact/signals";
import { embedded, store, stored } from "./storage";
import { type Lang, lang, vocabularies } from "./words";

/** An export holds a session in one language, so it cannot change to another. */
export const isExport: boolean = document.getElementById("outline") !== null;

Object.assign(vocabularies, embedded("words"));
lang.value = ((isExport ? null : stored("lang")) ?? document.documentElement.lang) === "zh" ? "zh" : "en";

effect(() => {
  document.documentElement.lang = lang.value;
});

export function setLang(next: Lang): void {
  if (isExport) return;
  store("lang", next);
  lang.value = next;
}
