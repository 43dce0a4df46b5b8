// Measures and formats times for display. Delays use `setTimeout` or `performance.now()`, which are monotonic.

import { lang, translate } from "./words";

const TIME_OF_DAY: Intl.DateTimeFormatOptions = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };

/**
 * Returns how old a timestamp from a transcript is at most, in milliseconds.
 *
 * The wall clock can be set back, and the monotonic clock stands still while the computer sleeps.
 * This uses whichever is later, so that neither makes an old call look new.
 */
export function maxAgeOf(timestamp: number): number {
  const monotonicNow = performance.timeOrigin + performance.now();
  return Math.max(monotonicNow, Date.now()) - timestamp;
}

/**
 * Returns a function that gives the milliseconds since `timestamp`, for display.
 * The count goes on rising if the wall clock is set back, and catches up after the computer has slept.
 */
export function startStopwatch(timestamp: number): () => number {
  const monotonicStart = performance.now() - (Date.now() - timestamp);
  return () => Math.max(performance.now() - monotonicStart, Date.now() - timestamp);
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

/** Formats how long something has waited, as the core does. From an hour on, it leaves out the seconds. */
export function formatWait(millis: number): string {
  const minutes = Math.floor(millis / 60_000);
  if (minutes < 60) return formatDuration(millis);
  return translate("time-hours", { x: Math.floor(minutes / 60), m: minutes % 60 });
}

/** This is like `formatWait`, for a list. It leaves out the seconds after the first minute. */
export function formatWaitBriefly(millis: number): string {
  return formatWait(millis < 60_000 ? millis : millis - (millis % 60_000));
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
