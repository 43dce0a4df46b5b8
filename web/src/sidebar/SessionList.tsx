// All of a workspace's sessions, old ones too.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { link } from "../route";
import { request } from "../source/http";
import { Icon } from "../widgets/Icon";
import type { Sessions } from "../wire";
import { lang, say, when } from "../words";
import { Kinds, Line, Tail } from "./ItemLine";
import { glance, PAGE } from "./state";

type Props = { workspace: string; selected?: string; onBack: () => void };

export function SessionList({ workspace, selected, onBack }: Props): JSX.Element {
  const [list, setList] = useState<Sessions | null>(null);
  const [limit, setLimit] = useState(PAGE);
  const back = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => back.current?.focus({ focusVisible: false }), []);
  useEffect(() => {
    const stop = new AbortController();
    request("sessions", { workspace, lang: lang.value, limit: String(limit) }, undefined, stop.signal)
      .then((response) => response.json())
      .then(setList, () => {});
    return () => stop.abort();
  }, [workspace, limit, glance.value, selected]);
  return (
    <>
      <div class="row bar">
        <button ref={back} type="button" class="icon-button" aria-label={say("back")} onClick={onBack}>
          <Icon name="left" />
        </button>
        <h2>{say("all-sessions")}</h2>
      </div>
      <div class="items">
        <ul>
          {list?.sessions.map(({ id, agent, title, status, is_unread, directory, updated }) => (
            <li key={id} class="item" title={title} data-selected={id === selected || undefined}>
              <a class="item-link" href={link({ session: id })}>
                <Kinds kinds={[agent]} />
              </a>
              <div class="lines">
                <Line
                  line={{
                    kind: "title",
                    title: { text: title, status, session: id, is_unread },
                    slot: false,
                  }}
                  onMore={onBack}
                />
                <span class="line row dated">
                  <Tail text={directory} />
                  {when(updated)}
                </span>
              </div>
            </li>
          ))}
        </ul>
        {list?.has_more && (
          <button type="button" class="more" onClick={() => setLimit(limit + 5 * PAGE)}>
            {say("more-sessions")}
          </button>
        )}
      </div>
    </>
  );
}
