// The home view: who needs the user, what has finished, and what still runs.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { warn } from "../log";
import { hrefOf } from "../route";
import { errorMessage } from "../source/errors";
import { subscribe } from "../source/eventStream";
import { post } from "../source/http";
import { useKeptScroll } from "../useKeptScroll";
import { whileVisible } from "../visibility";
import { Folder } from "../widgets/Folder";
import { StatusPill } from "../widgets/StatusMark";
import { showToast } from "../widgets/toast";
import type { Digest } from "../wire";
import { lang, translate } from "../words";
import { ArchiveOffer } from "./ArchiveOffer";
import { DigestItem } from "./DigestItem";

/** How many finished sessions are shown at first, and how many each click adds. */
const LIMIT_STEP = 50;

/** It is kept here, so that the list is as long when the user comes back to it. */
const shownCount = signal<number>(LIMIT_STEP);

export function DigestView(): JSX.Element {
  const limit = shownCount.value;
  const [digest, setDigest] = useState<Digest | null>(null);
  const [isOffline, setIsOffline] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  useKeptScroll(scroller);
  useEffect(() => {
    // The keyboard then scrolls it. Focus is never taken from a control that has it.
    if (document.activeElement === document.body) scroller.current?.focus({ preventScroll: true });
  }, []);
  useEffect(() => {
    const stop = new AbortController();
    whileVisible(stop.signal, (until) => {
      void subscribe<Digest>({
        path: "digest",
        query: { lang: lang.value, limit: String(limit) },
        onEvent: setDigest,
        onConnection: ({ state }) => setIsOffline(state !== "open"),
        stop: until,
      });
    });
    return () => stop.abort();
  }, [lang.value, limit]);
  return (
    <>
      {isOffline && (
        <p class="banner" role="alert">
          {translate("offline")}
        </p>
      )}
      <div class="scroller digest" ref={scroller} tabIndex={-1}>
        <div class="column">
          {digest && (
            <>
              <Waiting digest={digest} />
              <ArchiveOffer />
              <Finished digest={digest} onShowMore={showMore} />
              <Running digest={digest} />
            </>
          )}
        </div>
      </div>
    </>
  );
}

function showMore(): void {
  shownCount.value += LIMIT_STEP;
}

function Waiting({ digest }: { digest: Digest }): JSX.Element | null {
  if (digest.waiting.length === 0) return null;
  return (
    <section class="digest-waiting" aria-label={digest.waiting_heading}>
      <header>
        <h2>{digest.waiting_heading}</h2>
      </header>
      {digest.waiting.map((session) => (
        <DigestItem key={session.row.id} session={session} namesProject />
      ))}
    </section>
  );
}

async function markAllRead(until: number): Promise<void> {
  try {
    await post("digest/read", {}, { until });
  } catch (error) {
    warn("The sessions could not be marked as read.", error);
    showToast(errorMessage(error, "not-saved"));
  }
}

function Finished({ digest, onShowMore }: { digest: Digest; onShowMore: () => void }): JSX.Element {
  const until = digest.unread_until;
  return (
    <section aria-label={digest.finished_heading}>
      <header>
        <h2>{digest.finished_heading}</h2>
        {digest.note && <p class="dim small">{digest.note}</p>}
        {until !== null && (
          <button type="button" class="button" onClick={() => markAllRead(until)}>
            {translate("digest-mark-read")}
          </button>
        )}
      </header>
      {digest.projects.map((project) => (
        <div key={project.key} class="digest-project">
          <div class="row dim small">
            <h3 class="cut">{project.name}</h3>
            {project.directory !== project.name && <Folder text={project.directory} />}
          </div>
          {project.sessions.map((session) => (
            <DigestItem key={session.row.id} session={session} />
          ))}
        </div>
      ))}
      {digest.more && (
        <button type="button" class="more" onClick={onShowMore}>
          {digest.more}
        </button>
      )}
    </section>
  );
}

function Running({ digest }: { digest: Digest }): JSX.Element | null {
  if (digest.running.length === 0) return null;
  return (
    <section class="digest-running" aria-label={digest.running_heading}>
      <header>
        <h2>{digest.running_heading}</h2>
      </header>
      {digest.running.map(({ row, project }) => (
        <a key={row.id} class="row" href={hrefOf({ session: row.id })}>
          <StatusPill status="running" />
          <span class="cut grow">{row.title}</span>
          <span class="cut small digest-where">{project}</span>
        </a>
      ))}
    </section>
  );
}
