// What kind of page this is, and the data that came inside its HTML.

/** True in a saved HTML file, which holds one session and has no server. */
export const isExport: boolean = document.getElementById("outline") !== null;

/** True at `/gallery`, which shows each card in each state. */
export const isGallery: boolean = location.pathname === "/gallery";

/** Parses the JSON in the element with this id. Returns null if there is no such element. */
export function readInlineJson<T>(id: string): T | null {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** On a hub, this is "provider" if people can sign in through one, and otherwise "token". Elsewhere it is null. */
export const hubSignIn: string | null =
  document.querySelector<HTMLMetaElement>('meta[name="hub-sign-in"]')?.content ?? null;
