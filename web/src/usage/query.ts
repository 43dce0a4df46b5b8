// Turns the address into a query for usage, and the links in the answer back into addresses.

import { hubSignIn } from "../page";
import { hrefOf, type Route } from "../route";
import type { Query } from "../source/http";
import type { UsageGrouping, UsageLink, UsageQuery } from "../wire";

export const ALL_TIME = "all";
export const DEFAULT_DAYS = "30";
export const RANGES: string[] = ["7", DEFAULT_DAYS, "90", ALL_TIME];
export const DEFAULT_GROUPING = "session";
const HUB_GROUPINGS: UsageGrouping[] = hubSignIn === null ? [] : ["person"];
export const GROUPINGS: UsageGrouping[] = [
  "session",
  ...HUB_GROUPINGS,
  "project",
  "model",
  "agent",
  "day",
  "week",
  "month",
];
export const FILTERS = ["agent", "project", "model", "folder"] as const;

/** The most rows that are asked for. The table says how many more there are. */
const MAX_ROWS = 500;

export function browserTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** True if the address gives dates, which then take the place of its range of days. */
export function hasDates(route: Route): boolean {
  return Boolean(route.since || route.until);
}

/** Returns the range that the address names, or undefined if it names none that is offered. */
export function chosenRange(route: Route): string | undefined {
  return RANGES.find((range) => range === route.days);
}

/** The first date of a range that ends today, in the browser's time zone. All time has none. */
function firstDateOf(range: string): string {
  if (range === ALL_TIME) return "";
  const now = new Date();
  const first = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - Number(range) + 1);
  return new Date(first).toISOString().slice(0, "YYYY-MM-DD".length);
}

export function queryOf(route: Route, range: string): Query {
  const query: Query = {
    by: route.by ?? DEFAULT_GROUPING,
    since: hasDates(route) ? (route.since ?? "") : firstDateOf(range),
    until: route.until ?? "",
    timezone: browserTimeZone(),
    limit: String(MAX_ROWS),
  };
  for (const name of FILTERS) {
    const value = route[name];
    if (value) query[name] = value;
  }
  return query;
}

/** The range stays in the address, so that removing the dates goes back to it. */
export function hrefOfQuery(query: UsageQuery, range: string): string {
  const destination: Route = { view: "usage", by: query.by, days: range };
  if (query.until !== "" || query.since !== firstDateOf(range)) {
    destination.since = query.since || undefined;
    destination.until = query.until || undefined;
  }
  for (const name of FILTERS) destination[name] = query[name] || undefined;
  return hrefOf(destination);
}

/** `session` is the one that a call or a block is in, and `range` is the one that a query narrows. */
export function hrefOfLink(
  link: UsageLink,
  { session, range }: { session?: string; range?: string },
): string {
  switch (link.kind) {
    case "query":
      return hrefOfQuery(link.to, range ?? ALL_TIME);
    case "session":
      return hrefOf({ session: link.to, view: "usage" });
    case "call":
      return hrefOf({ session, call: link.to });
    case "block":
      return hrefOf({ session, at: link.to });
  }
}
