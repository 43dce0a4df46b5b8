// The sidebar's usual content: a toolbar, and the items in their sections.

import { Fragment, type JSX } from "preact";
import { useRef } from "preact/hooks";
import { showsActivity, showsOverallUsage } from "../panels";
import { hrefOf } from "../route";
import { team } from "../team/state";
import { Icon } from "../widgets/Icon";
import type { Sidebar, SidebarItem as SidebarItemData, SidebarState, Word } from "../wire";
import { translate } from "../words";
import { canNotify, notifySetting, setNotificationsEnabled } from "./notifications";
import { Popup } from "./Popup";
import { SidebarItem } from "./SidebarItem";
import { filterText, ITEM_LIMIT_STEP, itemLimit } from "./state";
import { useStableOrder } from "./useStableOrder";
import { ViewSettings } from "./ViewSettings";

type Props = { state: SidebarState; onListSessions: (workspace: string) => void };

export function WorkspaceList({ state, onListSessions }: Props): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const { sections, unfreeze } = useStableOrder(list, state.sidebar.sections);
  const allItems = sections.flatMap((section) => section.items);
  // An item that needs the user is listed at the top, wherever they have put it, so it cannot be moved.
  const movableItems = allItems.filter((item) => !item.needs_user && item.workspace !== null);

  function neighbourWorkspace(item: SidebarItemData, offset: 1 | -1): string | null {
    if (item.needs_user) return null;
    return movableItems[movableItems.indexOf(item) + offset]?.workspace ?? null;
  }

  function setFilter(text: string): void {
    unfreeze();
    filterText.value = text;
  }

  function showMore(): void {
    unfreeze();
    itemLimit.value += ITEM_LIMIT_STEP;
  }

  return (
    <>
      <Toolbar sidebar={state.sidebar} onFilter={setFilter} />
      <div class="items" ref={list}>
        {sections.map(({ label, items }) => (
          <Fragment key={label}>
            <h2>{label}</h2>
            <ul aria-label={label}>
              {items.map((item) => (
                <SidebarItem
                  key={item.key}
                  item={item}
                  workspaceAbove={neighbourWorkspace(item, -1)}
                  workspaceBelow={neighbourWorkspace(item, 1)}
                  onListSessions={() => onListSessions(item.within)}
                  onBeforeChange={unfreeze}
                />
              ))}
            </ul>
          </Fragment>
        ))}
        {allItems.length === 0 && state.indexing === null && (
          <p class="sidebar-note">{translate(whyEmpty(state.sidebar))}</p>
        )}
        {state.sidebar.has_more && (
          <button type="button" class="more" onClick={showMore}>
            {translate("show-more")}
          </button>
        )}
      </div>
    </>
  );
}

function whyEmpty(sidebar: Sidebar): Word {
  if (filterText.value) return "no-workspaces";
  if (sidebar.closed > 0) return "all-closed";
  return team.value && sidebar.hidden === 0 ? "team-none-chosen" : "all-hidden";
}

function Toolbar({ sidebar, onFilter }: { sidebar: Sidebar; onFilter: (text: string) => void }): JSX.Element {
  const offersNotifications = canNotify && notifySetting.value === null && sidebar.waiting.length > 0;
  return (
    <div class="row bar">
      <label class="row grow filter">
        <Icon name="filter" />
        <input
          type="search"
          class="grow"
          aria-label={translate("filter")}
          placeholder={translate("filter")}
          value={filterText.value}
          onInput={(event) => onFilter(event.currentTarget.value)}
        />
      </label>
      {offersNotifications && (
        <button
          type="button"
          class="row notify-offer"
          title={translate("notify")}
          onClick={() => setNotificationsEnabled(true)}
        >
          <Icon name="bell" />
          {translate("notify-offer")}
        </button>
      )}
      <a
        class="row icon-button activity"
        href={hrefOf({ view: "activity" })}
        aria-label={translate("activity")}
        title={translate("activity")}
        aria-current={showsActivity.value ? "page" : undefined}
      >
        <Icon name="pulse" />
        {sidebar.active > 0 && <span aria-hidden="true">{sidebar.active}</span>}
      </a>
      <a
        class="icon-button"
        href={hrefOf({ view: "usage" })}
        aria-label={translate("usage")}
        title={translate("usage")}
        aria-current={showsOverallUsage.value ? "page" : undefined}
      >
        <Icon name="chart" />
      </a>
      <Popup icon="sliders" label={translate("view-settings")}>
        {() => <ViewSettings sidebar={sidebar} />}
      </Popup>
    </div>
  );
}
