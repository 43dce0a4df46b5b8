// Puts the page together, and opens the session that the address names.

import type { ComponentChild, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { Details, Export, Help } from "../dialogs/Dialog";
import { Hooks } from "../dialogs/HooksDialog";
import { isExport } from "../language";
import { panel, showsActivity, sidebarOpen } from "../panels";
import { isGallery, link, route, settleOn, token } from "../route";
import { Find } from "../search/FindBar";
import { Search } from "../search/SearchDialog";
import { Session, SessionContext, useSession } from "../session/Session";
import { Reading } from "../session/ViewState";
import { onKey } from "../shortcuts";
import { subject } from "../sidebar/notifications";
import { Sidebar } from "../sidebar/Sidebar";
import { followSidebar, hasSidebar, initial, isEmpty, sidebarLink } from "../sidebar/state";
import { EmbeddedSource } from "../source/ExportSource";
import { ServerSource } from "../source/ServerSource";
import { Transcript } from "../transcript/TranscriptView";
import { toast } from "../widgets/CopyButton";
import { lang, say } from "../words";
import { Activity } from "./ActivityFeed";
import { Changes } from "./ChangesView";
import { Composer } from "./Composer";
import { Header } from "./Header";
import { Minimap } from "./Minimap";
import { ToLeftOff, useReadMarks } from "./readMarks";

function useGlance(): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    if (!isExport && !isGallery && token.value !== null) followSidebar(stop.signal);
    return () => stop.abort();
  }, [lang.value, token.value]);
  const id = initial.value;
  useLayoutEffect(() => {
    if (id && !route.value.session && !showsActivity.value) settleOn(id);
  }, [id, route.value]);
}

/** Goes to the place that the address names, and back to the end when it no longer names one. */
function useAnchor(session: Session): void {
  const { turn, call, at, q, view } = route.value;
  const isLoaded = session.header.value !== null;
  useEffect(() => {
    const { reading, source } = session;
    const row = session.rows.value[session.turns.value[Number(turn) - 1]?.row ?? -1];
    if (panel.current.peek() !== "find") reading.query.value = q ?? "";
    if (row) reading.reveal({ place: [row.key], toStart: true });
    else if ((call || at) && isLoaded)
      (at ? source.locateMessage?.(at) : source.locate?.(call ?? ""))?.then(
        (place) => place && reading.reveal({ place }),
        () => {},
      );
    else if (!view && reading.wasAnchored) reading.following.value = true;
    reading.wasAnchored = Boolean(turn ?? call ?? at);
  }, [session.reading, isLoaded, route.value]);
}

export function App(): JSX.Element {
  useGlance();
  const id = isExport ? "export" : isGallery ? "gallery" : route.value.session;
  const reading = useMemo(() => new Reading(isGallery, isExport || isGallery), [id]);
  const session = useMemo(
    () =>
      new Session(isExport ? new EmbeddedSource() : new ServerSource(id ?? "", lang.value), reading, {
        link: (place) => link({ session: isExport || isGallery ? undefined : id, ...place }),
        opensAll: isGallery,
      }),
    [reading, lang.value, token.value],
  );
  useLayoutEffect(() => {
    const stop = new AbortController();
    if (id && (isExport || token.value !== null)) session.follow(stop.signal);
    addEventListener("keydown", (event) => onKey(session, event), { signal: stop.signal });
    return () => stop.abort();
  }, [session]);
  const open = panel.current.value;
  return (
    <SessionContext.Provider value={session}>
      {hasSidebar() && sidebarOpen.value && <Sidebar />}
      <div class="pane">
        <Header />
        <main>
          <Content key={id} hasSession={id !== undefined} />
          <output class="toast">{toast.value}</output>
        </main>
        <footer>{!showsActivity.value && <Composer />}</footer>
      </div>
      {open === "details" && <Details />}
      {open === "search" && <Search />}
      {open === "export" && <Export />}
      {open === "help" && <Help />}
      {open === "hooks" && <Hooks />}
    </SessionContext.Provider>
  );
}

function Message({ title, children }: { title: string; children: ComponentChild }): JSX.Element {
  return (
    <div class="message">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function Content({ hasSession }: { hasSession: boolean }): JSX.Element | null {
  const session = useSession();
  const [header, connection, list] = [session.header.value, session.link.value, sidebarLink.value];
  useAnchor(session);
  useReadMarks(session);
  useEffect(() => {
    subject.value = showsActivity.value ? say("activity") : (header?.title ?? null);
  }, [header?.title, showsActivity.value]);
  if ((!isExport && token.value === null) || list === "locked" || connection.state === "locked") {
    return (
      <Message title={say("locked")}>
        <p>{say("locked-hint")}</p>
      </Message>
    );
  }
  if (connection.state === "refused" && !header) {
    return (
      <Message title={say("unavailable")}>
        <p>{connection.reason}</p>
      </Message>
    );
  }
  if (showsActivity.value) return <Activity />;
  if (!hasSession && isEmpty.value) {
    return (
      <Message title={say("no-sessions")}>
        <p>{say("no-sessions-hint")}</p>
        <a class="button main" href={link({ session: "demo" })}>
          {say("demo")}
        </a>
      </Message>
    );
  }
  const showsChanges = route.value.view === "changes";
  const trouble =
    connection.state === "refused"
      ? connection.reason
      : (connection.state === "lost" || (!header && list === "lost")) && say("offline");
  return (
    <>
      {trouble && (
        <p class="banner" role="alert">
          {trouble}
        </p>
      )}
      {header && (
        <>
          <Transcript covered={showsChanges} takesFocus>
            {!showsChanges && <ToLeftOff />}
          </Transcript>
          {showsChanges ? <Changes of={header.changes} /> : <Minimap />}
          {panel.current.value === "find" && <Find />}
        </>
      )}
    </>
  );
}
