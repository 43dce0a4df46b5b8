// The sidebar's content as the server last sent it, and the preferences that change it.

import { computed, effect, signal } from "@preact/signals";
import { warn } from "../log";
import { hubSignIn } from "../page";
import { navigate, route } from "../route";
import { errorMessage } from "../source/errors";
import { subscribe } from "../source/eventStream";
import { post, type Query } from "../source/http";
import type { Connection } from "../source/source";
import { forgetToken } from "../team/forgetToken";
import { restartOnVisibilityChange } from "../visibility";
import { showToast } from "../widgets/toast";
import type { PreferenceChange, SessionRow, SidebarState } from "../wire";
import { lang } from "../words";

/** A list in the sidebar starts with at most this many items. */
export const INITIAL_ITEM_LIMIT = 60;
/** Each click on a list's "more" button adds at most this many items. */
export const ITEM_LIMIT_STEP = 300;

export const sidebarState = signal<SidebarState | null>(null);
export const sidebarConnection = signal<Connection["state"]>("opening");
export const filterText = signal<string>("");
export const itemLimit = signal<number>(INITIAL_ITEM_LIMIT);
/** Counts the preferences that this page has saved. One of an old session may not change the sidebar. */
export const savedChangeCount = signal<number>(0);

/** The sessions that wait for the user. Unlike `sidebarState`, this stays current in every hidden tab. */
export const waitingSessions = signal<SessionRow[]>([]);

// Both of these are false until the server has answered.
export const hasNoSessions = computed<boolean>(() => sidebarState.value?.is_empty === true);
export const hasSidebar = computed<boolean>(() => sidebarState.value?.is_empty === false);

/** This is computed, so that moving within one session does not restart the sidebar's stream. */
const openSessionId = computed<string>(() => route.value.session ?? "");

/**
 * Keeps the sidebar's state up to date until `stop` is aborted.
 *
 * A hidden tab still counts the waiting sessions. A browser allows only six connections to a host, so the
 * hidden tabs share one: the tab that holds a lock connects, and broadcasts the waiting sessions to the rest.
 */
export function followSidebar(stop: AbortSignal): void {
  const otherTabs = new BroadcastChannel("tooltrail.waiting");
  otherTabs.onmessage = (message: MessageEvent<SessionRow[]>) => {
    if (document.hidden) waitingSessions.value = message.data;
  };

  function onEvent(state: SidebarState): void {
    sidebarState.value = state;
    waitingSessions.value = state.sidebar.waiting;
    otherTabs.postMessage(state.sidebar.waiting);
  }

  function onConnection(connection: Connection): void {
    sidebarConnection.value = connection.state;
    if (connection.state === "unauthorized" && hubSignIn !== null) forgetToken();
  }

  function connect(query: Query, until: AbortSignal): void {
    const follow = (): Promise<void> =>
      subscribe({ path: "sidebar", query, onEvent, onConnection, stop: until });
    if (document.hidden && navigator.locks) {
      navigator.locks
        .request("tooltrail.sidebar", { signal: until }, follow)
        .catch((error: unknown) => warn("This hidden tab could not follow the sidebar.", error));
    } else {
      void follow();
    }
  }

  // The effect runs again, and so reconnects, whenever the filter, the limit or the open session changes.
  const disposeEffect = effect(() => {
    const query = {
      lang: lang.peek(),
      filter: filterText.value,
      limit: String(itemLimit.value),
      viewed: openSessionId.value,
    };
    const currentQuery = new AbortController();
    restartOnVisibilityChange(currentQuery.signal, (until) => connect(query, until));
    return () => currentQuery.abort();
  });

  stop.addEventListener("abort", () => {
    disposeEffect();
    otherTabs.close();
  });
}

/** Resolves to true if the change was saved. If it was not, the user is told why. */
export async function savePreference(change: PreferenceChange): Promise<boolean> {
  try {
    await post("sidebar", {}, change);
    savedChangeCount.value += 1;
    return true;
  } catch (error) {
    warn("The preference could not be saved.", error);
    showToast(errorMessage(error, "not-saved"));
    return false;
  }
}

/** Opens the waiting session after the open one, or else the first. */
export function goToNextWaitingSession(): void {
  const waiting = waitingSessions.value;
  const currentIndex = waiting.findIndex((session) => session.id === route.value.session);
  const next = waiting[currentIndex + 1] ?? waiting[0];
  if (next) navigate({ session: next.id });
}

/** Warns that another session at work has changed one of the open session's files, or is null. */
export const openSessionOverlap = computed<string | null>(() => {
  const items = sidebarState.value?.sidebar.sections.flatMap((section) => section.items) ?? [];
  for (const line of items.flatMap((item) => item.lines)) {
    if (line.kind === "title" && line.title.session === openSessionId.value && line.title.overlap) {
      return line.title.overlap;
    }
  }
  return null;
});
