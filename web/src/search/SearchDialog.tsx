// Searches every session as the user types.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { closePanel, closeSidebarOnNarrowScreen } from "../panels";
import { navigate } from "../route";
import { sidebarState } from "../sidebar/state";
import { Icon } from "../widgets/Icon";
import { ServerMessage } from "../widgets/ServerMessage";
import { translate } from "../words";
import {
  hasFilters,
  type SearchOutcome,
  searchQuery,
  setSearchField,
  setSearchFlag,
  useSearch,
} from "./query";
import { SearchFilters } from "./SearchFilters";
import {
  groupHits,
  hitElementId,
  RESULTS_ELEMENT_ID,
  type ResultOption,
  SearchResults,
} from "./SearchResults";

export function SearchDialog(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const [showsFilters, setShowsFilters] = useState(hasFilters);
  const [selectedIndex, setSelectedIndex] = useState(0);
  const { outcome, answeredQuery, showMore } = useSearch();
  /** The query on which Enter was pressed before its results had come. */
  const submittedQuery = useRef<object | null>(null);
  const groups = outcome.kind === "results" ? groupHits(outcome.results.sessions) : [];
  const options = groups.flatMap((group) => group.options);
  const selectedOption = options[selectedIndex];
  const isRegex = "regex" in searchQuery.value;

  useLayoutEffect(() => {
    dialog.current?.showModal();
    input.current?.select();
  }, []);
  useLayoutEffect(() => setSelectedIndex(0), [searchQuery.value]);
  useLayoutEffect(() => {
    dialog.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [selectedIndex]);
  useLayoutEffect(() => {
    if (answeredQuery !== submittedQuery.current) return;
    submittedQuery.current = null;
    if (options[0]) choose(options[0]);
  }, [answeredQuery]);

  function choose(option: ResultOption): void {
    if (option.kind === "more") {
      // The first of the hits that are added takes this option's place.
      setSelectedIndex(option.index);
      input.current?.focus();
      void showMore(option.listed);
      return;
    }
    dialog.current?.close();
    closeSidebarOnNarrowScreen();
    navigate(option.destination);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "Enter" && answeredQuery !== searchQuery.value) {
      submittedQuery.current = searchQuery.value;
      return;
    }
    if (!selectedOption) return;
    switch (event.key) {
      case "ArrowDown":
        setSelectedIndex((selectedIndex + 1) % options.length);
        break;
      case "ArrowUp":
        setSelectedIndex((selectedIndex - 1 + options.length) % options.length);
        break;
      case "Enter":
        choose(selectedOption);
        break;
      default:
        return;
    }
    event.preventDefault();
  }

  return (
    <dialog ref={dialog} class="search" aria-label={translate("search")} closedby="any" onClose={closePanel}>
      <div class="row query">
        <Icon name="search" />
        <input
          ref={input}
          type="text"
          class="grow"
          role="combobox"
          aria-label={translate("search")}
          aria-expanded={options.length > 0}
          aria-controls={RESULTS_ELEMENT_ID}
          aria-activedescendant={selectedOption ? hitElementId(selectedIndex) : undefined}
          placeholder={translate("search")}
          autocomplete="off"
          spellcheck={false}
          value={searchQuery.value.text ?? ""}
          onInput={(event) => setSearchField("text", event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button
          type="button"
          class="icon-button mono"
          aria-label={translate("regex")}
          title={translate("regex")}
          aria-pressed={isRegex}
          onClick={() => setSearchFlag("regex", !isRegex)}
        >
          .*
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={translate("filters")}
          title={translate("filters")}
          aria-pressed={hasFilters()}
          aria-expanded={showsFilters}
          onClick={() => setShowsFilters(!showsFilters)}
        >
          <Icon name="filter" />
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={translate("close")}
          onClick={() => dialog.current?.close()}
        >
          <Icon name="cross" />
        </button>
      </div>
      {showsFilters && <SearchFilters />}
      <SearchResults groups={groups} selectedIndex={selectedIndex} onChoose={choose} />
      <output class={outcome.kind === "error" ? "red" : "dim"}>
        <ServerMessage text={statusText(outcome, options.length)} />
      </output>
    </dialog>
  );
}

function outcomeText(outcome: SearchOutcome, hitCount: number): string | null {
  switch (outcome.kind) {
    case "no-query":
      return translate("search-hint");
    case "error":
      return outcome.message;
    case "results":
      if (hitCount === 0) return translate("no-matches");
      return outcome.results.has_more ? translate("search-more") : null;
  }
}

/** Returns the line under the results. It also says what they may lack, as during the first index. */
function statusText(outcome: SearchOutcome, hitCount: number): string {
  const indexedPercent = sidebarState.value?.indexing ?? null;
  const indexingText = indexedPercent === null ? null : translate("indexing", { x: indexedPercent });
  const machineNotes = outcome.kind === "results" ? outcome.results.notes : [];
  return [outcomeText(outcome, hitCount), indexingText, ...machineNotes].filter(Boolean).join(" ");
}
