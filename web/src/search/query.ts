// The query for the search of all sessions, and its results.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { warn } from "../log";
import { sidebarState } from "../sidebar/state";
import { errorMessage } from "../source/errors";
import { getJson } from "../source/http";
import type { Results } from "../wire";
import { lang } from "../words";

/** The search starts once the user has stopped typing for this long. */
const DEBOUNCE_MS = 60;
/** This limit leaves room in the results for other sessions. */
const MAX_HITS_PER_SESSION = 5;
/** While the first index is being built, the search is repeated each time the index has grown by this much. */
const REPEAT_EVERY_INDEXED_PERCENT = 20;

const FILTER_FIELDS = ["agent", "folder", "tool", "file", "since", "until", "failed"] as const;
export type SearchField = "text" | "regex" | (typeof FILTER_FIELDS)[number];

/** It has no empty fields. It outlives the dialog, so that the user can reopen that and go on to the next hit. */
export const searchQuery = signal<Partial<Record<SearchField, string>>>({});

export function setSearchField(field: SearchField, value: string): void {
  const next = { ...searchQuery.value };
  if (value === "") delete next[field];
  else next[field] = value;
  searchQuery.value = next;
}

export function setSearchFlag(field: "regex" | "failed", isOn: boolean): void {
  setSearchField(field, isOn ? "true" : "");
}

export function hasFilters(): boolean {
  return FILTER_FIELDS.some((field) => field in searchQuery.value);
}

export type SearchOutcome =
  { kind: "no-query" } | { kind: "results"; results: Results } | { kind: "error"; message: string };

const NO_QUERY: SearchOutcome = { kind: "no-query" };

async function search(stop: AbortSignal): Promise<SearchOutcome> {
  const query = { ...searchQuery.value, each: String(MAX_HITS_PER_SESSION), lang: lang.value };
  try {
    return { kind: "results", results: await getJson<Results>("search", query, stop) };
  } catch (error) {
    warn("The search failed.", error);
    return { kind: "error", message: errorMessage(error, "offline") };
  }
}

/** Searches whenever the query changes. The previous outcome stays until the new one has come. */
export function useSearchOutcome(): SearchOutcome {
  const [outcome, setOutcome] = useState<SearchOutcome>(NO_QUERY);
  const indexedPercent = sidebarState.value?.indexing ?? 100;
  const indexStage = Math.floor(indexedPercent / REPEAT_EVERY_INDEXED_PERCENT);
  useEffect(() => {
    if (!searchQuery.value.text && !hasFilters()) {
      setOutcome(NO_QUERY);
      return;
    }
    const stop = new AbortController();
    const timer = setTimeout(async () => {
      const next = await search(stop.signal);
      if (!stop.signal.aborted) setOutcome(next);
    }, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [searchQuery.value, indexStage]);
  return outcome;
}
