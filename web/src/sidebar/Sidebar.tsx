// The column at the left. It lists every workspace, or all the sessions of one.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { closeSidebarOnNarrowScreen, openPanel } from "../panels";
import { SEARCH_KEY } from "../shortcuts";
import { TeamFilters } from "../team/TeamFilters";
import { Icon } from "../widgets/Icon";
import { ServerMessage } from "../widgets/ServerMessage";
import { translate } from "../words";
import { MachineNote } from "./MachineNote";
import { SessionList } from "./SessionList";
import { sidebarState } from "./state";
import { WorkspaceList } from "./WorkspaceList";

function onClick({ target }: MouseEvent): void {
  const isOnLink = target instanceof Element && target.closest("a") !== null;
  if (isOnLink) closeSidebarOnNarrowScreen();
}

export function Sidebar(): JSX.Element {
  // While this is set, that workspace's sessions are listed in place of the workspaces.
  const [openWorkspace, setOpenWorkspace] = useState<string | null>(null);
  const state = sidebarState.value;
  const indexedPercent = state?.indexing ?? null;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: It only handles clicks on links, and Enter makes those too.
    <nav class="sidebar" aria-label={translate("sessions")} onClick={onClick}>
      <button type="button" class="row search-button" onClick={() => openPanel("search")}>
        <Icon name="search" />
        <span class="grow">{translate("search")}</span>
        <span aria-hidden="true">{SEARCH_KEY}</span>
      </button>
      <TeamFilters />
      {openWorkspace !== null && (
        <SessionList workspace={openWorkspace} onBack={() => setOpenWorkspace(null)} />
      )}
      {openWorkspace === null && state && <WorkspaceList state={state} onListSessions={setOpenWorkspace} />}
      {state?.trouble && (
        <p class="sidebar-note red" role="alert">
          <ServerMessage text={state.trouble} />
        </p>
      )}
      {state?.machines.map((note) => (
        <MachineNote key={note.text} note={note} />
      ))}
      {indexedPercent !== null && (
        <label class="sidebar-note row">
          {translate("indexing", { x: indexedPercent })}
          <progress class="grow" max={100} value={indexedPercent} />
        </label>
      )}
    </nav>
  );
}
