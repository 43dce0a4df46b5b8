// The browser tab's title and icon, which both count the sessions that wait for the user.

import { effect, signal } from "@preact/signals";
import { waitingSessions } from "../sidebar/state";

const MAX_COUNT_IN_ICON = 9;

/** The title of the open session or view. */
export const tabSubject = signal<string | null>(null);

function iconWithCount(count: number): string {
  const label = count > MAX_COUNT_IN_ICON ? `${MAX_COUNT_IN_ICON}+` : count;
  const background = '<rect width="16" height="16" rx="4" fill="#f0a830"/>';
  const text = `<text x="8" y="12.3" font-family="sans-serif" font-size="12" font-weight="700" text-anchor="middle">${label}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${background}${text}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function keepTabUpToDate(): void {
  const iconLink = document.querySelector<HTMLLinkElement>("link[rel=icon]");
  const plainIcon = iconLink?.href ?? "";
  effect(() => {
    const count = waitingSessions.value.length;

    let title = "tooltrail";
    if (tabSubject.value) title = `${tabSubject.value} · ${title}`;
    if (count > 0) title = `(${count}) ${title}`;
    document.title = title;

    const icon = count > 0 ? iconWithCount(count) : plainIcon;
    if (iconLink && iconLink.href !== icon) iconLink.href = icon;
  });
}
