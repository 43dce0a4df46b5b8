// The open session's title in the header, where it can be renamed, starred and hidden.

import type { JSX } from "preact";
import { useSession } from "../session/context";
import { ownersActions } from "../team/deleting";
import { translate } from "../words";
import { openSession, renamedInHeader, renameOpenSession, renameSession, sessionActions } from "./arranging";
import { Star } from "./ItemLine";
import { Menu } from "./Menu";
import { RenameInput } from "./RenameInput";

export function SessionHeading({ title }: { title: string }): JSX.Element {
  const session = openSession.value;
  if (session && renamedInHeader.value === session.id) {
    const finishRenaming = (name: string): void => {
      renamedInHeader.value = null;
      renameSession(session, name);
    };
    return <RenameInput label="session-name" name={session.title} onDone={finishRenaming} />;
  }
  return (
    <>
      {session?.is_starred && <Star />}
      <h1 class="cut">{title}</h1>
      {session?.is_hidden && <span class="chip dim">{translate("hidden")}</span>}
    </>
  );
}

export function OpenSessionMenu(): JSX.Element | null {
  const session = openSession.value;
  const owner = useSession().header.value?.owner ?? null;
  if (!session) return null;
  const actions = [...sessionActions(session, renameOpenSession), ...ownersActions(session.id, owner)];
  return <Menu label="session-actions" actions={actions} />;
}
