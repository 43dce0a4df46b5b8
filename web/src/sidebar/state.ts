// The sidebar as the server last told it, and the choices that change it.

import { computed, effect, signal } from "@preact/signals";
import { go, route } from "../route";
import { listen, onVisibility, request } from "../source/http";
import type { Link } from "../source/source";
import { Refusal } from "../source/source";
import { announce } from "../widgets/CopyButton";
import type { PreferenceChange, SidebarState } from "../wire";
import { lang, say } from "../words";
import { waiting } from "./notifications";

export const PAGE = 60;

export const glance = signal<SidebarState | null>(null);
export const sidebarLink = signal<Link["state"]>("opening");
export const filter = signal("");
export const limit = signal(PAGE);
export const initial = computed(() => glance.value?.initial);
const viewed = computed(() => route.value.session ?? "");
export const isEmpty = computed(() => glance.value?.is_empty);

export function hasSidebar(): boolean {
  return isEmpty.value === false;
}

/**
 * Hidden tabs still count those who wait. A browser allows six connections to a host, so they share
 * one, and its holder tells the rest.
 */
export function followSidebar(stop: AbortSignal): void {
  const others = new BroadcastChannel("tooltrail.waiting");
  others.onmessage = ({ data }) => {
    if (document.hidden) waiting.value = data;
  };
  const take = (next: SidebarState): void => {
    glance.value = next;
    waiting.value = next.sidebar.waiting;
    others.postMessage(next.sidebar.waiting);
  };
  const link = ({ state }: Link): void => {
    sidebarLink.value = state;
  };
  const end = effect(() => {
    const query = {
      lang: lang.peek(),
      filter: filter.value,
      limit: String(limit.value),
      viewed: viewed.value,
    };
    const asked = new AbortController();
    onVisibility(asked.signal, (until) => {
      const follow = (): Promise<void> => listen("sidebar", query, take, link, until);
      if (document.hidden && navigator.locks)
        navigator.locks.request("tooltrail.sidebar", { signal: until }, follow).catch(() => {});
      else void follow();
    });
    return () => asked.abort();
  });
  stop.addEventListener("abort", () => {
    end();
    others.close();
  });
}

/** Resolves to whether the choice was saved. If not, the reader is told why. */
export async function choose(choice: PreferenceChange): Promise<boolean> {
  try {
    await request("sidebar", {}, choice);
    return true;
  } catch (error) {
    announce(error instanceof Refusal ? error.message : say("not-saved"));
    return false;
  }
}

export function nextWaiting(): void {
  const all = waiting.value;
  const next = all[(all.findIndex(({ id }) => id === route.value.session) + 1) % all.length];
  if (next) go({ session: next.id });
}
