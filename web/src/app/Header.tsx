// The bar at the top of the page: the session's title and facts, and the buttons that open panels.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { DIGEST_ROUTE, showsDigest } from "../digest/state";
import { isExport } from "../page";
import {
  isSidebarOpen,
  offersUsage,
  openPanel,
  overviewTitle,
  showsSessionUsage,
  toggleChanges,
  toggleSessionUsage,
  toggleSidebar,
} from "../panels";
import { hrefOf, route } from "../route";
import { useSession } from "../session/context";
import { moveByFailure } from "../session/navigation";
import { OpenSessionMenu, SessionHeading } from "../sidebar/SessionHeading";
import { hasSidebar } from "../sidebar/state";
import { formatTimeOrDate } from "../time";
import { CopyButton } from "../widgets/CopyButton";
import { Icon, type IconName } from "../widgets/Icon";
import { StatusPill } from "../widgets/StatusMark";
import { VerdictChip } from "../widgets/VerdictChip";
import type { Header as HeaderData, Word } from "../wire";
import { translate } from "../words";
import { goToAgent } from "./wayBack";

export function Header(): JSX.Element {
  const session = useSession();
  const header = session.header.value;
  const rows = session.rows.value;
  const failureCount = useMemo(() => rows.reduce((sum, row) => sum + row.failure_paths.length, 0), [rows]);
  const fallbackTitle = overviewTitle.value ? translate(overviewTitle.value) : "tooltrail";
  return (
    <header class="top">
      <div class="row">
        {hasSidebar.value && (
          <HeaderButton
            icon="menu"
            label="sessions"
            isPressed={isSidebarOpen.value}
            onClick={toggleSidebar}
          />
        )}
        {hasSidebar.value && !showsDigest.value && <DigestLink />}
        <div class="grow heading row">
          {header?.status && <StatusPill status={header.status} />}
          <SessionHeading title={header?.title ?? fallbackTitle} />
          {header?.verdict && (
            <button
              type="button"
              class="verdict-button"
              title={translate("review-hint")}
              aria-haspopup="dialog"
              onClick={() => openPanel("review")}
            >
              <VerdictChip chip={header.verdict} />
            </button>
          )}
        </div>
        {failureCount > 0 && (
          <button
            type="button"
            class="chip red failures"
            title={translate("next-failure")}
            onClick={() => moveByFailure(session, 1)}
          >
            {translate("failures", { x: failureCount })}
          </button>
        )}
        {header && <SessionButtons header={header} />}
        <OpenSessionMenu />
        <HeaderButton icon="sliders" label="settings" onClick={() => openPanel("settings")} />
      </div>{" "}
      {header && <FactsLine header={header} />}
    </header>
  );
}

function DigestLink(): JSX.Element {
  const label = translate("digest-title");
  return (
    <a class="icon-button" href={hrefOf(DIGEST_ROUTE)} aria-label={label} title={label}>
      <Icon name="home" />
    </a>
  );
}

function FactsLine({ header }: { header: HeaderData }): JSX.Element {
  return (
    <div class="facts-line small">
      {header.has_stopped_at_limit && <span class="limit-note cut red">{header.status_label}</span>}
      <button
        type="button"
        class="facts cut"
        title={translate("details")}
        onClick={() => openPanel("details")}
      >
        {factsOf(header)}
      </button>
      <Cost header={header} />
    </div>
  );
}

/** The cost, or the tokens if no cost is known. It leads to the session's usage where there is a server. */
function Cost({ header }: { header: HeaderData }): JSX.Element | null {
  const text = header.cost ?? header.tokens;
  if (!text) return null;
  if (!offersUsage) {
    return (
      <span class="cost cut" title={header.cost_notes.join("\n")}>
        {text}
      </span>
    );
  }
  return (
    <button
      type="button"
      class="cost row"
      title={[translate("session-usage"), ...header.cost_notes].join("\n")}
      aria-pressed={showsSessionUsage.value}
      onClick={toggleSessionUsage}
    >
      <Icon name="chart" />
      <span class="cut">{text}</span>
    </button>
  );
}

function factsOf(header: HeaderData): string {
  const facts = [
    header.archived,
    header.owner,
    header.agent,
    header.model,
    header.folder,
    header.branch,
    header.started ? formatTimeOrDate(header.started) : null,
    header.duration,
    header.context,
    // Without a cost, the tokens stand in its place.
    header.cost ? header.tokens : null,
  ];
  return facts.filter(Boolean).join(" · ");
}

function SessionButtons({ header }: { header: HeaderData }): JSX.Element {
  const session = useSession();
  const showsChanges = route.value.view === "changes";
  return (
    <>
      <HeaderButton icon="search" label="find" onClick={() => openPanel("find")} />
      {header.leads_to_agent && session.source.goToAgent && (
        <HeaderButton icon="terminal" label="go-to-agent" onClick={() => goToAgent(session)} />
      )}
      {header.resume && (
        <span class="wide-screen-only">
          <CopyButton icon="terminal" label={translate("key-resume")} text={header.resume} />
        </span>
      )}
      <HeaderButton icon="diff" label="changes" showsLabel isPressed={showsChanges} onClick={toggleChanges} />
      {!isExport && (
        <HeaderButton icon="save" label="export" showsLabel onClick={() => openPanel("export")} />
      )}
    </>
  );
}

type HeaderButtonProps = {
  icon: IconName;
  label: Word;
  /** True to show the label beside the icon, if the screen is wide enough. */
  showsLabel?: boolean;
  isPressed?: boolean;
  onClick: () => void;
};

function HeaderButton({ icon, label, showsLabel, isPressed, onClick }: HeaderButtonProps): JSX.Element {
  const text = translate(label);
  return (
    <button
      type="button"
      class={showsLabel ? "button row labelled" : "icon-button"}
      aria-label={text}
      title={text}
      aria-pressed={isPressed}
      onClick={onClick}
    >
      <Icon name={icon} />
      {showsLabel && <span>{text}</span>}
    </button>
  );
}
