// Tells of those who wait, outside the page: in the tab's title and icon, and on the desktop.

import { effect, signal } from "@preact/signals";
import { go } from "../route";
import { store, stored } from "../storage";
import { announce } from "../widgets/CopyButton";
import type { SessionRow } from "../wire";
import { say } from "../words";

/** The title of the open session. */
export const subject = signal<string | null>(null);
export const waiting = signal<SessionRow[]>([]);

export const canNotify: boolean = "Notification" in window && isSecureContext;
/** `null` until the reader has been asked. */
export const notifies = signal<string | null>(stored("notify"));

export async function setNotifying(wanted: boolean): Promise<void> {
  const isOn = wanted && (await Notification.requestPermission()) === "granted";
  if (wanted && !isOn) announce(say("notify-refused"));
  notifies.value = isOn ? "on" : "off";
  store("notify", notifies.value);
}

const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]");
const plainIcon = icon?.href ?? "";

function counting(count: number): string {
  const text = `<text x="8" y="12.3" font-family="sans-serif" font-size="12" font-weight="700" text-anchor="middle">${count > 9 ? "9+" : count}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#f0a830"/>${text}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

effect(() => {
  const count = waiting.value.length;
  const href = count ? counting(count) : plainIcon;
  document.title = `${count ? `(${count}) ` : ""}${subject.value ? `${subject.value} · ` : ""}tooltrail`;
  if (icon && icon.href !== href) icon.href = href;
});

/** Those who have been told of. Each is told once, and the note is taken back when it stops waiting. */
const told = new Map<string, Notification | null>();

function notify({ id, title }: SessionRow): Notification | null {
  if (notifies.peek() !== "on" || document.hasFocus()) return null;
  // The tag makes one note of those that several tabs raise.
  const note = new Notification(say("state-waiting"), { body: title, tag: id });
  note.onclick = () => {
    focus();
    go({ session: id });
  };
  return note;
}

effect(() => {
  for (const [id, note] of told) {
    if (waiting.value.some((session) => session.id === id)) continue;
    note?.close();
    told.delete(id);
  }
  for (const session of waiting.value) {
    if (told.has(session.id)) continue;
    told.set(session.id, null);
    try {
      told.set(session.id, notify(session));
    } catch {
      // A phone's browser has notifications, but not for a page.
    }
  }
});
