// One feed with the newest entry of every session that is at work.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { hrefOf } from "../route";
import { SessionContext } from "../session/context";
import { DraftStore } from "../session/DraftStore";
import { Session } from "../session/Session";
import { ViewState } from "../session/ViewState";
import { subscribe } from "../source/eventStream";
import { ServerSource } from "../source/ServerSource";
import { Owner } from "../team/Owner";
import { Entry } from "../transcript/Entry";
import { useKeptScroll } from "../useKeptScroll";
import { whileVisible } from "../visibility";
import { AgentIcons } from "../widgets/AgentIcons";
import { Banner } from "../widgets/Banner";
import { Folder } from "../widgets/Folder";
import { OverlapNote } from "../widgets/OverlapNote";
import { StatusPill } from "../widgets/StatusMark";
import { BriefVerdictChip } from "../widgets/VerdictChip";
import type { Latest } from "../wire";
import { lang, translate } from "../words";

export function ActivityFeed(): JSX.Element {
  const [items, setItems] = useState<Latest[] | null>(null);
  const [isLost, setIsLost] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  useKeptScroll(scroller);
  useEffect(() => {
    const stop = new AbortController();
    whileVisible(stop.signal, (until) => {
      void subscribe<Latest[]>({
        path: "activity",
        query: { lang: lang.value },
        onEvent: setItems,
        onConnection: (connection) => setIsLost(connection.state === "lost"),
        stop: until,
      });
    });
    return () => stop.abort();
  }, [lang.value]);
  return (
    <>
      {isLost && <Banner text={translate("offline")} />}
      <div class="scroller feed" ref={scroller}>
        <div class="column">
          {items?.map((item) => (
            <FeedItem key={item.session.id} item={item} />
          ))}
          {items?.length === 0 && <p class="dim empty-note">{translate("no-activity")}</p>}
        </div>
      </div>
    </>
  );
}

/** The session only loads parts. It is not followed, because the feed's own stream names its newest entry. */
function createSession(id: string): Session {
  return new Session(new ServerSource(id, lang.value), new ViewState({ drafts: new DraftStore(id) }), {
    hrefOf: (destination) => hrefOf({ session: id, ...destination }),
  });
}

function FeedItem({ item }: { item: Latest }): JSX.Element {
  const { id, title, status, directory, agent, verdict, overlap, owner } = item.session;
  const session = useMemo(() => createSession(id), [lang.value]);
  // A new revision is this session's only kind of update, so it is the time to ask again for what failed to load.
  useEffect(() => session.parts.applyUpdate([]), [item.entry?.key, item.entry?.rev]);
  return (
    <article aria-label={title}>
      <a class="row" href={hrefOf({ session: id })}>
        {status && <StatusPill status={status} />}
        <Owner name={owner} />
        <b class="cut grow">{title}</b>
        {verdict && <BriefVerdictChip chip={verdict} />}
        <Folder text={directory} />
        <AgentIcons kinds={[agent]} />
      </a>
      <OverlapNote text={overlap} />
      <SessionContext.Provider value={session}>
        {item.entry && <Entry partRef={item.entry} />}
      </SessionContext.Provider>
    </article>
  );
}
