// Deletes one's own session from a hub.

import { warn } from "../log";
import { navigate } from "../route";
import type { MenuAction } from "../sidebar/Menu";
import { errorMessage } from "../source/errors";
import { remove } from "../source/http";
import { showToast } from "../widgets/toast";
import { translate } from "../words";
import { team } from "./state";

/** There is no action unless the session is on a hub and is the member's own. */
export function ownersActions(session: string, owner: string | null): MenuAction[] {
  if (owner === null || owner !== team.value?.member) return [];
  return [{ label: "team-delete", run: () => deleteSession(session) }];
}

async function deleteSession(session: string): Promise<void> {
  if (!confirm(translate("team-delete-confirm"))) return;
  try {
    await remove(`hub/sessions/${encodeURIComponent(session)}`);
    navigate({ session: undefined });
  } catch (error) {
    warn("The session was not deleted.", error);
    showToast(errorMessage(error, "offline"));
  }
}
