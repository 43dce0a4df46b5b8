// Every key. The list that `?` shows is made from this one.

import { isExport, setLang } from "./language";
import { panel, SEARCH_KEY, toggleActivity, toggleChanges, toggleSidebar } from "./panels";
import { linkHere, route } from "./route";
import { stepFailure, stepLine, stepTurn, toLeftOff, toStart } from "./session/navigation";
import type { Session } from "./session/Session";
import { nextWaiting } from "./sidebar/state";
import { flipTheme } from "./theme";
import { absolute, copy } from "./widgets/CopyButton";
import type { Word } from "./wire";
import { lang } from "./words";

/** `step` is 1 for the first of `keys`, and -1 for the second. */
type Binding = {
  keys: string[];
  word: Word;
  needsServer?: true;
  run?: (session: Session, step: 1 | -1) => void;
};

function copyLink(): void {
  const line = document.activeElement?.closest<HTMLElement>("[data-link]");
  void copy(absolute(line?.dataset.link ?? linkHere(route.value)));
}

function toEnd({ reading }: Session): void {
  reading.following.value = true;
}

const ALL: Binding[] = [
  { keys: ["j", "k"], word: "key-row", run: stepLine },
  { keys: ["Enter"], word: "key-toggle" },
  { keys: ["e"], word: "key-expand", run: ({ reading }) => reading.toggleAll() },
  { keys: ["n", "p"], word: "key-turn", run: stepTurn },
  { keys: ["f", "F"], word: "key-failure", run: stepFailure },
  { keys: ["g", "G"], word: "key-ends", run: (session, step) => (step > 0 ? toStart : toEnd)(session) },
  { keys: ["/"], word: "find", run: () => panel.open("find") },
  { keys: [SEARCH_KEY], word: "search", needsServer: true, run: () => panel.open("search") },
  { keys: ["a"], word: "key-activity", needsServer: true, run: toggleActivity },
  { keys: ["w"], word: "key-waiting", needsServer: true, run: nextWaiting },
  { keys: ["u"], word: "key-left-off", needsServer: true, run: toLeftOff },
  { keys: ["c"], word: "changes", run: toggleChanges },
  { keys: ["i"], word: "details", run: () => panel.open("details") },
  {
    keys: ["m"],
    word: "follow-up",
    needsServer: true,
    run: () => document.querySelector<HTMLElement>(".composer textarea")?.focus(),
  },
  { keys: ["x"], word: "export", needsServer: true, run: () => panel.open("export") },
  { keys: ["s"], word: "sessions", needsServer: true, run: toggleSidebar },
  { keys: ["y"], word: "key-link", run: copyLink },
  { keys: ["r"], word: "key-resume", run: ({ header }) => header.value?.resume && copy(header.value.resume) },
  { keys: ["t"], word: "key-theme", run: flipTheme },
  {
    keys: ["l"],
    word: "key-language",
    needsServer: true,
    run: () => setLang(lang.value === "en" ? "zh" : "en"),
  },
  { keys: ["?"], word: "keys", run: () => panel.open("help") },
  { keys: ["Esc"], word: "close" },
];

export const BINDINGS: Binding[] = ALL.filter((binding) => !(isExport && binding.needsServer));

export function onKey(session: Session, event: KeyboardEvent): void {
  if (event.isComposing || event.altKey || document.querySelector("dialog[open], :popover-open")) return;
  if (event.key === "Escape") {
    if (panel.current.value) panel.close();
    else if (route.value.view) toggleChanges();
    else session.reading.query.value = "";
    return;
  }
  const hasModifier = event.ctrlKey || event.metaKey;
  // The browser's own search would see only the rows that are drawn.
  const key = hasModifier ? ({ f: "/", k: SEARCH_KEY }[event.key] ?? "") : event.key;
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  const binding = BINDINGS.find(({ keys }) => keys.includes(key));
  if (!binding?.run || (isTyping && !hasModifier)) return;
  event.preventDefault();
  binding.run(session, key === binding.keys[0] ? 1 : -1);
}
