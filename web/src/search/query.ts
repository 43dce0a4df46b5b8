// The query for the search of all sessions, and its results.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { warn } from "../log";
import { sidebarState } from "../sidebar/state";
import { errorMessage } from "../source/errors";
import { getJson } from "../source/http";
import { browserTimeZone } from "../usage/query";
import type { Results, SessionHits, Suggestions } from "../wire";
import { lang } from "../words";

/** The search starts once the user has stopped typing for this long. */
/** A search that another machine has not answered yet is made again after this long. */
const REPEAT_FOR_MACHINE_AFTER_MS = 300;
const DEBOUNCE_MS = 60;
/** This limit leaves room in the results for other sessions. */
const MAX_HITS_PER_SESSION = 5;
/** Each use of `+N more` lists this many more of a session's hits. */
const MORE_HITS = 100;
/** While the first index is being built, the search is repeated each time the index has grown by this much. */
const REPEAT_EVERY_INDEXED_PERCENT = 20;

const FILTER_FIELDS = ["agent", "folder", "tool", "file", "since", "until", "failed"] as const;
export type SearchField = "text" | "regex" | (typeof FILTER_FIELDS)[number];
type SearchQuery = Partial<Record<SearchField, string>>;

/** It has no empty fields. It outlives the dialog, so that the user can reopen that and go on to the next hit. */
export const searchQuery = signal<SearchQuery>({});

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
  return FILTER_FIELDS.some((field) => searchQuery.value[field]?.trim());
}

export type SearchOutcome =
  { kind: "no-query" } | { kind: "results"; results: Results } | { kind: "error"; message: string };

const NO_QUERY: SearchOutcome = { kind: "no-query" };

function request(query: Record<string, string>, stop?: AbortSignal): Promise<Results> {
  return getJson<Results>("search", { ...query, lang: lang.value, timezone: browserTimeZone() }, stop);
}

function failure(error: unknown): SearchOutcome {
  warn("The search failed.", error);
  return { kind: "error", message: errorMessage(error, "offline") };
}

async function search(query: SearchQuery, stop: AbortSignal): Promise<SearchOutcome> {
  try {
    return {
      kind: "results",
      results: await request({ ...query, each: String(MAX_HITS_PER_SESSION) }, stop),
    };
  } catch (error) {
    return failure(error);
  }
}

/** Returns `outcome` with other hits for one of its sessions. */
function withSessionHits(outcome: SearchOutcome, longer: SessionHits | undefined): SearchOutcome {
  if (outcome.kind !== "results" || !longer) return outcome;
  const sessions = outcome.results.sessions.map((hits) =>
    hits.session.id === longer.session.id ? longer : hits,
  );
  return { kind: "results", results: { ...outcome.results, sessions } };
}

type Answer = { query: SearchQuery | null; outcome: SearchOutcome };

type Search = {
  outcome: SearchOutcome;
  /** The query that `outcome` is for. It is an earlier one until the newest has been answered. */
  answeredQuery: SearchQuery | null;
  /** Lists more of a session's hits. */
  showMore: (listed: SessionHits) => Promise<void>;
};

/** Searches whenever the query changes. The previous outcome stays until the new one has come. */
export function useSearch(): Search {
  const [answer, setAnswer] = useState<Answer>({ query: null, outcome: NO_QUERY });
  const query = searchQuery.value;
  const indexedPercent = sidebarState.value?.indexing ?? 100;
  const indexStage = Math.floor(indexedPercent / REPEAT_EVERY_INDEXED_PERCENT);
  const absentMachines = sidebarState.value?.machines.length ?? 0;
  useEffect(() => {
    if (!query.text && !hasFilters()) {
      setAnswer({ query, outcome: NO_QUERY });
      return;
    }
    const stop = new AbortController();
    async function run(): Promise<void> {
      const outcome = await search(query, stop.signal);
      if (stop.signal.aborted) return;
      setAnswer({ query, outcome });
      if (outcome.kind === "results" && outcome.results.awaits_machine) {
        timer = setTimeout(run, REPEAT_FOR_MACHINE_AFTER_MS);
      }
    }
    let timer = setTimeout(run, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [query, indexStage, absentMachines]);

  async function showMore({ session, hits }: SessionHits): Promise<void> {
    const asked = answer.query;
    function change(next: (outcome: SearchOutcome) => SearchOutcome): void {
      setAnswer((now) => (now.query === asked ? { query: asked, outcome: next(now.outcome) } : now));
    }
    try {
      const { sessions } = await request({
        ...asked,
        session: session.id,
        limit: String(hits.length + MORE_HITS),
      });
      change((outcome) => withSessionHits(outcome, sessions[0]));
    } catch (error) {
      const outcome = failure(error);
      change(() => outcome);
    }
  }

  return { outcome: answer.outcome, answeredQuery: answer.query, showMore };
}

/** Returns the values to offer for the filters, or null until they have come. */
export function useSuggestions(): Suggestions | null {
  const [suggestions, setSuggestions] = useState<Suggestions | null>(null);
  const isIndexing = typeof sidebarState.value?.indexing === "number";
  useEffect(() => {
    const stop = new AbortController();
    getJson<Suggestions>("search/suggestions", { timezone: browserTimeZone() }, stop.signal).then(
      setSuggestions,
      (error) => warn("The values for the filters could not be loaded.", error),
    );
    return () => stop.abort();
  }, [isIndexing]);
  return suggestions;
}
