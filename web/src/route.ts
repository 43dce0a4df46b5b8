// Where the reader is. It lives in the address's fragment, so links work in an export too.

import { signal } from "@preact/signals";
import { store, stored } from "./storage";

/** `at` names a message, and `q` is the text to mark in it or in the call. */
export type Route = {
  session?: string;
  turn?: string;
  call?: string;
  at?: string;
  q?: string;
  view?: string;
};

export const isGallery: boolean = location.pathname === "/gallery";
export const token = signal<string | null>(stored("token"));
export const route = signal<Route>(read());

/** Reads the fragment, and takes the token out of it so that a copied address does not carry it. */
function read(): Route {
  const { token: given, ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (given !== undefined) {
    token.value = given;
    store("token", given);
    history.replaceState(null, "", link(rest));
  }
  return rest;
}

addEventListener("hashchange", () => {
  route.value = read();
});

export function link(to: Route): string {
  const given = Object.entries(to).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given)}`;
}

/** A link to a place in the open session. */
export function linkHere(place: Route): string {
  return link({ session: route.value.session, ...place });
}

/** Goes to a place in the open session, or in the one that `place` names. */
export function go(place: Route): void {
  const fragment = linkHere(place);
  if (fragment !== location.hash) history.pushState(null, "", fragment);
  route.value = read();
}

/** Names the session in the address, without adding a step to the history. */
export function settleOn(session: string): void {
  history.replaceState(null, "", link({ ...route.value, session }));
  route.value = read();
}
