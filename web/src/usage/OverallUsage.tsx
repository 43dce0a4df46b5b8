// What all sessions used, for the query in the address.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { hrefOf, type Route, route } from "../route";
import { sidebarConnection, sidebarState } from "../sidebar/state";
import { getJson } from "../source/http";
import { teamFilterKey } from "../team/state";
import type { UsageView } from "../wire";
import { lang, translate } from "../words";
import { Controls } from "./Controls";
import { CostChart } from "./CostChart";
import { UsagePane, UsageSummary } from "./parts";
import { ALL_TIME, chosenRange, DEFAULT_DAYS, hasDates, hrefOfLink, queryOf } from "./query";
import { Table } from "./Table";
import { useRefreshed } from "./useRefreshed";

const FIRST_ROWS = 31;
/** A short turn can come and go without changing the sidebar, so even an idle report is loaded again. */
const IDLE_LIFETIME_MS = 8000;

/** The address whose table shows all its rows. It outlives the view, so that Back finds the same rows. */
const expandedAddress = signal<string | null>(null);

type Report = {
  usage: UsageView;
  range: string;
  /** True if the default range was empty, so that all time is shown in its place. */
  isWidened: boolean;
};

async function loadReport(current: Route, stop: AbortSignal): Promise<Report> {
  function load(range: string): Promise<UsageView> {
    return getJson("usage", { ...queryOf(current, range), lang: lang.peek() }, stop);
  }
  const chosen = chosenRange(current);
  const range = chosen ?? DEFAULT_DAYS;
  const usage = await load(range);
  if (usage.table.rows.length === 0 && !chosen && !hasDates(current)) {
    const ofAllTime = await load(ALL_TIME);
    if (ofAllTime.table.rows.length > 0) return { usage: ofAllTime, range: ALL_TIME, isWidened: true };
  }
  return { usage, range, isWidened: false };
}

function lifetimeOf({ usage }: Report): number {
  const isAnyAtWork = (sidebarState.peek()?.sidebar.active ?? 0) > 0;
  return usage.is_complete && !isAnyAtWork ? IDLE_LIFETIME_MS : 0;
}

export function OverallUsage(): JSX.Element {
  const current = route.value;
  const address = hrefOf(current);
  const { answer, failure } = useRefreshed({
    key: `${lang.value} ${teamFilterKey.value} ${address}`,
    load: (stop) => loadReport(current, stop),
    revision: () => sidebarState.peek(),
    lifetime: lifetimeOf,
  });
  const offline = sidebarConnection.value === "lost" ? translate("offline") : undefined;
  return (
    <UsagePane
      label={translate("key-usage")}
      state={{ answer, failure: failure ?? offline }}
      controls={<Controls range={chosenRange(current) ?? answer?.range} />}
    >
      {answer && <ReportContent report={answer} address={address} />}
    </UsagePane>
  );
}

function ReportContent({ report, address }: { report: Report; address: string }): JSX.Element {
  const { usage, range, isWidened } = report;
  const notes = isWidened ? [translate("usage-widened", { x: DEFAULT_DAYS }), ...usage.notes] : usage.notes;
  const hasRows = usage.table.rows.length > 0;
  const addressOfAll = hrefOf({ view: "usage", days: ALL_TIME });
  return (
    <>
      <UsageSummary usage={{ ...usage, notes }} />
      {usage.chart && <CostChart chart={usage.chart} range={range} />}
      {hasRows && (
        <Table
          table={usage.table}
          firstRows={FIRST_ROWS}
          showsAll={expandedAddress.value === address}
          onShowAll={() => {
            expandedAddress.value = address;
          }}
          hrefOf={(link) => hrefOfLink(link, { range })}
        />
      )}
      {!hasRows && address !== addressOfAll && (
        <p>
          <a href={addressOfAll}>{translate("usage-show-all")}</a>
        </p>
      )}
    </>
  );
}
