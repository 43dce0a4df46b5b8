import { removeSetting } from "../storage";

/** Loads the page again with no token, so that nothing of the team's stays on screen. */
export function forgetToken(): void {
  removeSetting("token");
  location.reload();
}
