// The rows of the settings that say who is signed in to a hub.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { warn } from "../log";
import { errorMessage } from "../source/errors";
import { getJson, post } from "../source/http";
import { CopyButton } from "../widgets/CopyButton";
import { ServerMessage } from "../widgets/ServerMessage";
import { showToast } from "../widgets/toast";
import { translate } from "../words";
import { forgetToken } from "./forgetToken";

type Welcome = { member: string; makes_tokens: boolean };

export function Account(): JSX.Element | null {
  const [welcome, setWelcome] = useState<Welcome | null>(null);
  const [newToken, setNewToken] = useState<string | null>(null);

  useEffect(() => {
    getJson<Welcome>("hub/me", {})
      .then(setWelcome)
      .catch((error: unknown) => warn("The hub did not say who is signed in.", error));
  }, []);

  async function makeToken(): Promise<void> {
    try {
      const response = await post("hub/tokens", {}, null);
      setNewToken(await response.json());
    } catch (error) {
      warn("No token was made.", error);
      showToast(errorMessage(error, "offline"));
    }
  }

  if (!welcome) return null;
  return (
    <>
      <dt>{translate("team-signed-in")}</dt>
      <dd class="options account">
        <b>{welcome.member}</b>
        <button type="button" class="button" onClick={signOut}>
          {translate("team-sign-out")}
        </button>
        {welcome.makes_tokens && newToken === null && (
          <button type="button" class="button" onClick={makeToken}>
            {translate("team-new-token")}
          </button>
        )}
      </dd>
      {newToken !== null && (
        <>
          <dt>{translate("team-token")}</dt>
          <dd>
            <div class="resume">
              <code>{newToken}</code>
              <CopyButton text={newToken} />
            </div>
            <p class="dim small">
              <ServerMessage text={translate("team-new-token-hint")} />
            </p>
          </dd>
        </>
      )}
    </>
  );
}

/** The browser forgets the token even if the hub cannot be told. */
async function signOut(): Promise<void> {
  try {
    await post("hub/sign-out", {}, null);
  } catch (error) {
    warn("The hub was not told of the sign-out.", error);
  }
  forgetToken();
}
