// Formats times for display.

import { lang, translate } from "./words";

const TIME_OF_DAY: Intl.DateTimeFormatOptions = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };

/** Returns the milliseconds that have passed since a timestamp from a transcript. */
export function millisSince(timestamp: number): number {
  return Date.now() - timestamp;
}

/** Formats the duration of a running call in the same way as the core formats that of a finished one. */
export function formatDuration(millis: number): string {
  if (millis < 1000) return "";
  const minutes = Math.floor(millis / 60_000);
  const seconds = Math.floor(millis / 1000) % 60;
  const values = { m: minutes, s: seconds };
  if (minutes === 0) return translate("time-seconds", values);
  if (seconds === 0) return translate("time-minutes", values);
  return translate("time-both", values);
}

/** The year is left out if it is the current one. */
function dateFormat(date: Date): Intl.DateTimeFormatOptions {
  const isThisYear = date.getFullYear() === new Date().getFullYear();
  return { year: isThisYear ? undefined : "numeric", month: "short", day: "numeric" };
}

/** Returns the time of day if `timestamp` is today, and otherwise the date. */
export function formatTimeOrDate(timestamp: number): string {
  const date = new Date(timestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(lang.value, isToday ? TIME_OF_DAY : dateFormat(date));
}

export function formatDateAndTime(timestamp: number): string {
  const date = new Date(timestamp);
  return date.toLocaleString(lang.value, { ...dateFormat(date), ...TIME_OF_DAY });
}
