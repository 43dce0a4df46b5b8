// Lists all of a workspace's sessions, including the old ones.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { warn } from "../log";
import { hrefOf, route } from "../route";
import { getJson } from "../source/http";
import { formatTimeOrDate } from "../time";
import { AgentIcons } from "../widgets/AgentIcons";
import { Folder } from "../widgets/Folder";
import { Icon } from "../widgets/Icon";
import type { SessionRow, Sessions } from "../wire";
import { lang, translate } from "../words";
import { renameSession, sessionActions } from "./arranging";
import { TitleLine } from "./ItemLine";
import { Menu } from "./Menu";
import { RenameInput } from "./RenameInput";
import { INITIAL_ITEM_LIMIT, ITEM_LIMIT_STEP, savedChangeCount, sidebarState } from "./state";

export function SessionList({ workspace, onBack }: { workspace: string; onBack: () => void }): JSX.Element {
  const [list, setList] = useState<Sessions | null>(null);
  const [limit, setLimit] = useState(INITIAL_ITEM_LIMIT);
  const backButton = useRef<HTMLButtonElement>(null);
  const openSessionId = route.value.session;

  useLayoutEffect(() => backButton.current?.focus({ focusVisible: false }), []);

  // The list has no stream of its own, so it is loaded again whenever the sidebar's stream reports a change.
  useEffect(() => {
    const stop = new AbortController();
    getJson<Sessions>("sessions", { workspace, lang: lang.value, limit: String(limit) }, stop.signal)
      .then(setList)
      .catch((error: unknown) => warn("The workspace's sessions could not be loaded.", error));
    return () => stop.abort();
  }, [workspace, limit, sidebarState.value, savedChangeCount.value, openSessionId]);

  return (
    <>
      <div class="row bar">
        <button
          ref={backButton}
          type="button"
          class="icon-button"
          aria-label={translate("back")}
          onClick={onBack}
        >
          <Icon name="left" />
        </button>
        <h2>{translate("all-sessions")}</h2>
      </div>
      <div class="items">
        <ul>
          {list?.sessions.map((session) => (
            <SessionItem key={session.id} session={session} isSelected={session.id === openSessionId} />
          ))}
        </ul>
        {list?.has_more && (
          <button type="button" class="more" onClick={() => setLimit(limit + ITEM_LIMIT_STEP)}>
            {translate("more-sessions")}
          </button>
        )}
      </div>
    </>
  );
}

function SessionItem({ session, isSelected }: { session: SessionRow; isSelected: boolean }): JSX.Element {
  const { id, title, status, wait, verdict, overlap, is_unread, is_starred, owner } = session;
  const [isRenaming, setIsRenaming] = useState(false);

  function finishRenaming(name: string): void {
    setIsRenaming(false);
    renameSession(session, name);
  }

  return (
    <li
      class="item"
      title={`${title}\n${session.directory}`}
      data-selected={isSelected || undefined}
      data-hidden={session.is_hidden || undefined}
    >
      <a class="item-link" href={hrefOf({ session: id })}>
        <AgentIcons kinds={[session.agent]} />
      </a>
      <div class="lines">
        {isRenaming ? (
          <RenameInput label="session-name" name={title} onDone={finishRenaming} />
        ) : (
          <TitleLine
            title={{
              text: title,
              status,
              wait,
              verdict,
              overlap,
              session: id,
              is_unread,
              is_starred,
              owner,
              age: null,
            }}
          />
        )}
        <span class="line row dated">
          <span>
            {formatTimeOrDate(session.updated)}
            {session.is_hidden && ` · ${translate("hidden")}`}
            {session.archived && ` · ${session.archived}`}
          </span>
          {session.other_folder && <Folder text={session.other_folder} />}
        </span>
      </div>
      <Menu label="session-actions" actions={sessionActions(session, () => setIsRenaming(true))} />
    </li>
  );
}
