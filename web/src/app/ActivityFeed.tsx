// The newest segment of every session that is at work, in one feed.

import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { link } from "../route";
import { Session, SessionContext } from "../session/Session";
import { Reading } from "../session/ViewState";
import { Kinds, Tail } from "../sidebar/ItemLine";
import { listen, onVisibility } from "../source/http";
import { ServerSource } from "../source/ServerSource";
import { Entry } from "../transcript/Entry";
import { Pill } from "../widgets/Icon";
import type { Latest } from "../wire";
import { lang, say } from "../words";

function Agent({ latest: { session: row, entry } }: { latest: Latest }): JSX.Element {
  const session = useMemo(
    () =>
      new Session(new ServerSource(row.id, lang.value), new Reading(false, false), {
        link: (place) => link({ session: row.id, ...place }),
      }),
    [lang.value],
  );
  return (
    <article aria-label={row.title}>
      <a class="row" href={session.href({})}>
        {row.status && <Pill status={row.status} />}
        <b class="cut grow">{row.title}</b>
        <Tail text={row.directory} />
        <Kinds kinds={[row.agent]} />
      </a>
      <SessionContext.Provider value={session}>{entry && <Entry of={entry} />}</SessionContext.Provider>
    </article>
  );
}

export function Activity(): JSX.Element {
  const [all, setAll] = useState<Latest[] | null>(null);
  useEffect(() => {
    const stop = new AbortController();
    onVisibility(stop.signal, (until) => {
      if (!document.hidden) void listen("activity", { lang: lang.value }, setAll, () => {}, until);
    });
    return () => stop.abort();
  }, [lang.value]);
  return (
    <div class="scroller feed">
      <div class="column">
        {all?.map((latest) => (
          <Agent key={latest.session.id} latest={latest} />
        ))}
        {all?.length === 0 && <p class="dim empty-note">{say("no-activity")}</p>}
      </div>
    </div>
  );
}
