// Which of the things that lie over the transcript is open.

import { computed, signal } from "@preact/signals";
import { isExport } from "./language";
import { go, isGallery, route } from "./route";

export type Panel = "find" | "search" | "export" | "details" | "help" | "hooks";

export const SEARCH_KEY: string = /Mac|iP/.test(navigator.platform) ? "⌘K" : "Ctrl+K";

const current = signal<Panel | null>(null);

export const panel = {
  current,
  open(next: Panel): void {
    current.value = next;
    if (next === "find" && route.value.view) go({});
    document.querySelector<HTMLInputElement>(".find input")?.select();
  },
  close(): void {
    const wasFind = current.value === "find";
    current.value = null;
    if (wasFind) document.querySelector<HTMLElement>(".scroller")?.focus();
  },
};

/** On a narrow screen the list of sessions lies over the transcript, and starts closed. */
export const isNarrow = (): boolean => matchMedia("(max-width: 900px)").matches;
export const sidebarOpen = signal(!isNarrow());

export function toggleSidebar(): void {
  sidebarOpen.value = !sidebarOpen.value;
}

export function toggleChanges(): void {
  go({ view: route.value.view ? undefined : "changes" });
}

export const showsActivity = computed(() => route.value.view === "activity" && !isExport && !isGallery);

export function toggleActivity(): void {
  go({ session: undefined, view: showsActivity.value ? undefined : "activity" });
}
