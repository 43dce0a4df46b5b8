// Desktop notifications for the sessions that wait for the user.

import { effect, signal } from "@preact/signals";
import { warn } from "../log";
import { navigate } from "../route";
import { readSetting, saveSetting } from "../storage";
import { showToast } from "../widgets/toast";
import type { SessionRow } from "../wire";
import { translate } from "../words";
import { waitingSessions } from "./state";

export const canNotify: boolean = "Notification" in window && isSecureContext;

/** This is "on" or "off", or null until the user has chosen. */
export const notifySetting = signal<string | null>(readSetting("notify"));

export async function setNotificationsEnabled(isWanted: boolean): Promise<void> {
  let setting = "off";
  if (isWanted) {
    const permission = await Notification.requestPermission();
    if (permission === "granted") setting = "on";
    else showToast(translate("notify-refused"));
  }
  notifySetting.value = setting;
  saveSetting("notify", setting);
}

/** Returns null if no notification was shown. */
function showNotification({ id, title }: SessionRow): Notification | null {
  if (notifySetting.peek() !== "on" || document.hasFocus()) return null;
  try {
    // The tag merges the notifications that several tabs show for one session.
    const notification = new Notification(translate("state-waiting"), { body: title, tag: id });
    notification.onclick = () => {
      window.focus();
      navigate({ session: id });
    };
    return notification;
  } catch (error) {
    // A phone's browser has the `Notification` class, but does not let a page construct one.
    warn("The notification could not be shown.", error);
    return null;
  }
}

/** Notifies once when a session begins to wait, and closes the notification when it stops waiting. */
export function notifyOfWaitingSessions(): void {
  const notificationBySession = new Map<string, Notification | null>();
  // A wait leaves the list while its machine is offline. When it comes back, it is no news.
  const toldWaitBySession = new Map<string, number>();
  effect(() => {
    const waiting = waitingSessions.value;
    for (const [id, notification] of notificationBySession) {
      if (waiting.some((session) => session.id === id)) continue;
      notification?.close();
      notificationBySession.delete(id);
    }
    for (const session of waiting) {
      if (notificationBySession.has(session.id)) continue;
      const since = session.wait?.since;
      const wasTold = since !== undefined && toldWaitBySession.get(session.id) === since;
      notificationBySession.set(session.id, wasTold ? null : showNotification(session));
      if (since !== undefined) toldWaitBySession.set(session.id, since);
    }
  });
}
