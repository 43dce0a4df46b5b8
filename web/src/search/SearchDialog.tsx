// Searches every session as the reader types.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isNarrow, panel, sidebarOpen } from "../panels";
import { go, link, type Route } from "../route";
import { Kinds, kindName, Tail } from "../sidebar/ItemLine";
import { glance } from "../sidebar/state";
import { request } from "../source/http";
import { Refusal } from "../source/source";
import { Icon } from "../widgets/Icon";
import type { Agent, Match, Results, SessionRow, Word } from "../wire";
import { lang, say, vocabularies, when } from "../words";

const TYPING_MS = 60;
/** The hits shown of one session, so that others get a place too. */
const EACH = "5";
const AGENTS = Object.keys(vocabularies.en ?? {})
  .filter((word) => word.startsWith("icon-"))
  .map((word) => word.slice("icon-".length) as Agent);
const FILTERS = ["agent", "folder", "tool", "file", "since", "until", "failed"] as const;

type Field = "text" | "regex" | (typeof FILTERS)[number];

/** It outlives the dialog, so that the next hit is a key away. Empty fields are left out. */
const asked = signal<Partial<Record<Field, string>>>({});

function set(field: Field, value: string): void {
  const { [field]: _, ...rest } = asked.value;
  asked.value = value ? { ...rest, [field]: value } : rest;
}

/** The hits, or why there are none. It asks again as a first index grows. */
function useResults(): Results | string | null {
  const [results, setResults] = useState<Results | string | null>(null);
  const progress = Math.floor((glance.value?.indexing ?? 100) / 20);
  useEffect(() => {
    if (Object.keys(asked.value).every((field) => field === "regex")) return setResults(null);
    const stop = new AbortController();
    const timer = setTimeout(async () => {
      const query = { ...asked.value, each: EACH, lang: lang.value };
      const found = await request("search", query, undefined, stop.signal)
        .then((response) => response.json())
        .catch((error) => (error instanceof Refusal ? error.message : say("offline")));
      if (!stop.signal.aborted) setResults(found);
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [asked.value, progress]);
  return results;
}

function placeOf(session: SessionRow, { call, at, found }: Match): Route {
  return {
    session: session.id,
    call: call ?? undefined,
    at: at ?? undefined,
    q: found.split(/\n|…$/)[0] || undefined,
  };
}

function Filters(): JSX.Element {
  const field = (
    name: Field & Word,
    kind: { type: "text" } | { type: "date" } = { type: "text" },
  ): JSX.Element => (
    <label class="row">
      {say(name)}
      <input
        {...kind}
        value={asked.value[name] ?? ""}
        onInput={(event) => set(name, event.currentTarget.value)}
      />
    </label>
  );
  return (
    <div class="filters">
      <label class="row">
        {say("agent")}
        <select value={asked.value.agent ?? ""} onChange={(event) => set("agent", event.currentTarget.value)}>
          <option value="">{say("any-agent")}</option>
          {AGENTS.map((agent) => (
            <option value={agent}>{kindName(agent)}</option>
          ))}
        </select>
      </label>
      {field("folder")}
      {field("tool")}
      {field("file")}
      {field("since", { type: "date" })}
      {field("until", { type: "date" })}
      <label class="row">
        <input
          type="checkbox"
          checked={"failed" in asked.value}
          onChange={(event) => set("failed", event.currentTarget.checked ? "true" : "")}
        />
        {say("only-failed")}
      </label>
    </div>
  );
}

export function Search(): JSX.Element {
  const [dialog, input] = [useRef<HTMLDialogElement>(null), useRef<HTMLInputElement>(null)];
  const isFiltered = FILTERS.some((field) => field in asked.value);
  const [showsFilters, setShowsFilters] = useState(isFiltered);
  const [at, setAt] = useState(0);
  const results = useResults();
  const sessions = typeof results === "object" ? (results?.sessions ?? []) : [];
  const places = sessions.flatMap(({ session, hits }) =>
    hits.map((hit) => ({ hit, place: placeOf(session, hit) })),
  );
  useLayoutEffect(() => {
    dialog.current?.showModal();
    input.current?.select();
  }, []);
  useLayoutEffect(() => setAt(0), [asked.value]);
  useLayoutEffect(
    () => dialog.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }),
    [at],
  );
  const open = (place: Route): void => {
    dialog.current?.close();
    if (isNarrow()) sidebarOpen.value = false;
    go(place);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = places[at];
    if (event.isComposing || !chosen || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) setAt((at + step + places.length) % places.length);
    else open(chosen.place);
  };
  const option = (session: SessionRow, hit: Match): JSX.Element => {
    const index = places.findIndex((each) => each.hit === hit);
    const onClick = (event: MouseEvent): void => {
      if (event.metaKey || event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      open(placeOf(session, hit));
    };
    return (
      <a
        id={`hit-${index}`}
        class="row hit"
        role="option"
        tabIndex={-1}
        aria-selected={index === at}
        href={link(placeOf(session, hit))}
        onClick={onClick}
      >
        <span class={hit.failed ? "cut kind red" : "cut kind"}>{hit.label}</span>
        <span class="row grow snippet">
          {hit.before && <Tail text={hit.before} />}
          <span class="cut">
            <mark>{hit.found}</mark>
            {hit.after}
          </span>
        </span>
      </a>
    );
  };
  const indexing = glance.value?.indexing;
  const note =
    typeof results === "string"
      ? results
      : results === null
        ? say("search-hint")
        : places.length === 0
          ? say("no-matches")
          : results.has_more && say("search-more");
  return (
    <dialog
      ref={dialog}
      class="search"
      aria-label={say("search")}
      closedby="any"
      onClose={() => panel.close()}
    >
      <div class="row query">
        <Icon name="search" />
        <input
          ref={input}
          type="text"
          class="grow"
          role="combobox"
          aria-label={say("search")}
          aria-expanded={places.length > 0}
          aria-controls="hits"
          aria-activedescendant={places[at] && `hit-${at}`}
          placeholder={say("search")}
          autocomplete="off"
          spellcheck={false}
          value={asked.value.text ?? ""}
          onInput={(event) => set("text", event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button
          type="button"
          class="icon-button mono"
          aria-label={say("regex")}
          title={say("regex")}
          aria-pressed={"regex" in asked.value}
          onClick={() => set("regex", asked.value.regex ? "" : "true")}
        >
          .*
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={say("filters")}
          title={say("filters")}
          aria-pressed={isFiltered}
          aria-expanded={showsFilters}
          onClick={() => setShowsFilters(!showsFilters)}
        >
          <Icon name="filter" />
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={say("close")}
          onClick={() => dialog.current?.close()}
        >
          <Icon name="cross" />
        </button>
      </div>
      {showsFilters && <Filters />}
      <div
        id="hits"
        class="results"
        role="listbox"
        tabIndex={0}
        aria-label={say("search")}
        hidden={places.length === 0}
      >
        {sessions.map(({ session, hits }) => (
          // biome-ignore lint/a11y/useSemanticElements: a listbox holds only groups and options
          <div key={session.id} role="group" aria-label={session.title}>
            <div class="row hit-session" aria-hidden="true">
              <Kinds kinds={[session.agent]} />
              <b class="cut grow">{session.title}</b>
              <Tail text={session.directory} />
              {when(session.updated)}
            </div>
            {hits.map((hit) => option(session, hit))}
          </div>
        ))}
      </div>
      <output class={typeof results === "string" ? "red" : "dim"}>
        {[note, typeof indexing === "number" && say("indexing", { x: indexing })].filter(Boolean).join(" ")}
      </output>
    </dialog>
  );
}
