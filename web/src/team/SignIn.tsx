// The ways into a hub, for someone who has no token or whose token no longer works.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { warn } from "../log";
import { hubSignIn } from "../page";
import { token } from "../route";
import { errorMessage, HttpError } from "../source/errors";
import { checkToken } from "../source/http";
import { saveSetting } from "../storage";
import { translate } from "../words";

export function SignIn(): JSX.Element {
  const [typed, setTyped] = useState("");
  const [failure, setFailure] = useState<string | null>(null);

  async function signIn(event: Event): Promise<void> {
    event.preventDefault();
    const given = typed.trim();
    try {
      await checkToken(given);
      saveSetting("token", given);
      token.value = given;
    } catch (error) {
      warn("The token was not taken.", error);
      const isWrong = error instanceof HttpError && error.status === 401;
      setFailure(isWrong ? translate("team-wrong-token") : errorMessage(error, "offline"));
    }
  }

  return (
    <>
      {hubSignIn === "provider" && (
        <a class="button main" href="/auth/login">
          {translate("team-with-provider")}
        </a>
      )}
      <p>{translate("team-locked-hint")}</p>
      <form class="row sign-in" onSubmit={signIn}>
        <input
          class="grow"
          type="password"
          required
          aria-label={translate("team-token")}
          placeholder="tthub_…"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="button">
          {translate("team-sign-in")}
        </button>
      </form>
      {failure && (
        <span class="red" role="alert">
          {failure}
        </span>
      )}
    </>
  );
}
