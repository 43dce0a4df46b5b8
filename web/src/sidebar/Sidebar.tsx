// Every workspace at a glance.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { isNarrow, panel, SEARCH_KEY, showsActivity, sidebarOpen } from "../panels";
import { link, route } from "../route";
import { Icon } from "../widgets/Icon";
import type { SidebarItem, SidebarState } from "../wire";
import { say } from "../words";
import { canNotify, notifies, setNotifying } from "./notifications";
import { Popup } from "./Popup";
import { SessionList } from "./SessionList";
import { Card } from "./SidebarItem";
import { filter, glance, limit, PAGE } from "./state";
import { useHeld } from "./useStableOrder";
import { ViewSettings } from "./ViewSettings";

export function Sidebar(): JSX.Element {
  const [listed, setListed] = useState<string | null>(null);
  const onClick = ({ target }: MouseEvent): void => {
    if (isNarrow() && target instanceof Element && target.closest("a")) sidebarOpen.value = false;
  };
  const { indexing, trouble } = glance.value ?? {};
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: it hears the clicks of links, which Enter makes too
    <nav class="sidebar" aria-label={say("sessions")} onClick={onClick}>
      <button type="button" class="row search-button" onClick={() => panel.open("search")}>
        <Icon name="search" />
        <span class="grow">{say("search")}</span>
        <span aria-hidden="true">{SEARCH_KEY}</span>
      </button>
      {listed !== null ? (
        <SessionList workspace={listed} selected={route.value.session} onBack={() => setListed(null)} />
      ) : (
        glance.value && <Workspaces glance={glance.value} onList={setListed} />
      )}
      {trouble && (
        <p class="sidebar-note red" role="alert">
          {trouble}
        </p>
      )}
      {typeof indexing === "number" && (
        <label class="sidebar-note row">
          {say("indexing", { x: indexing })}
          <progress class="grow" max={100} value={indexing} />
        </label>
      )}
    </nav>
  );
}

type Props = { glance: SidebarState; onList: (workspace: string) => void };

function Workspaces({ glance: { sidebar, indexing }, onList }: Props): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const [sections, release] = useHeld(list, sidebar.sections);
  const all = sections.flatMap((section) => section.items);
  const movable = all.filter((item) => !item.needs_user);
  const card = (item: SidebarItem): JSX.Element => (
    <Card
      key={item.key}
      item={item}
      neighbours={
        item.needs_user ? [] : [-1, 1].map((step) => movable[movable.indexOf(item) + step]?.workspace)
      }
      onList={() => onList(item.within)}
      onArrange={release}
    />
  );
  const offersNotes = canNotify && notifies.value === null && sidebar.waiting.length > 0;
  const showMore = (): void => {
    release();
    limit.value += 5 * PAGE;
  };
  return (
    <>
      <div class="row bar">
        <label class="row grow filter">
          <Icon name="filter" />
          <input
            type="search"
            class="grow"
            aria-label={say("filter")}
            placeholder={say("filter")}
            value={filter.value}
            onInput={(event) => {
              release();
              filter.value = event.currentTarget.value;
            }}
          />
        </label>
        {offersNotes && (
          <button
            type="button"
            class="row notify-offer"
            title={say("notify")}
            onClick={() => setNotifying(true)}
          >
            <Icon name="bell" />
            {say("notify-offer")}
          </button>
        )}
        <a
          class="row icon-button activity"
          href={link({ view: "activity" })}
          aria-label={say("activity")}
          title={say("activity")}
          aria-current={showsActivity.value ? "page" : undefined}
        >
          <Icon name="pulse" />
          {sidebar.active > 0 && <span aria-hidden="true">{sidebar.active}</span>}
        </a>
        <Popup icon="sliders" label={say("view-settings")}>
          {() => <ViewSettings sidebar={sidebar} />}
        </Popup>
      </div>
      <div class="items" ref={list}>
        {sections.map(({ label, items }) => [
          <h2>{label}</h2>,
          <ul aria-label={label}>{items.map(card)}</ul>,
        ])}
        {all.length === 0 && indexing === null && (
          <p class="sidebar-note">{say(filter.value ? "no-workspaces" : "all-closed")}</p>
        )}
        {sidebar.has_more && (
          <button type="button" class="more" onClick={showMore}>
            {say("show-more")}
          </button>
        )}
      </div>
    </>
  );
}
