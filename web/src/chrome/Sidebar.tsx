// The newest sessions.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { isGallery, link, route, token } from "../route";
import { listSessions, Refusal } from "../source/server";
import type { Listed, Sessions } from "../wire";
import { lang, say, when } from "../words";
import { isNarrow, sidebarOpen } from "./panels";

const PAGE = 40;

export const listed = signal<Sessions | "locked" | "lost" | null>(null);
const limit = signal(PAGE);

export async function refreshList(): Promise<void> {
  try {
    listed.value = token.peek() === null ? "locked" : await listSessions(lang.peek(), limit.peek());
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) listed.value = "locked";
    else listed.value ??= "lost";
  }
}

function all(): Listed[] {
  return typeof listed.value === "object" ? (listed.value?.sessions ?? []) : [];
}

export function hasSidebar(): boolean {
  return !isGallery && all().length > 0;
}

export function Sidebar(): JSX.Element {
  const sessions = all();
  const more = (): void => {
    limit.value += 5 * PAGE;
    void refreshList();
  };
  const leave = (): void => {
    if (isNarrow()) sidebarOpen.value = false;
  };
  return (
    <nav class="sidebar" aria-label={say("sessions")}>
      <p class="label">{say("sessions")}</p>
      {sessions.map(({ id, title, agent, folder, updated }) => (
        <a
          key={id}
          href={`/${link({ session: id })}`}
          aria-current={id === route.value.session ? "page" : undefined}
          onClick={leave}
        >
          <span class="cut">{title}</span>
          <span class="row dim">
            <span class="cut grow">{[folder, agent].filter(Boolean).join(" · ")}</span>
            {when(updated)}
          </span>
        </a>
      ))}
      {sessions.length >= limit.value && (
        <button type="button" class="more" onClick={more}>
          {say("more-sessions")}
        </button>
      )}
    </nav>
  );
}
