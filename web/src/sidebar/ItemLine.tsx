// The lines of text inside an item of the sidebar.

import type { JSX } from "preact";
import { hrefOf, route } from "../route";
import { Owner } from "../team/Owner";
import { formatWaitBriefly } from "../time";
import { ChangeCounts } from "../widgets/ChangeCounts";
import { ElapsedTime } from "../widgets/ElapsedTime";
import { Folder } from "../widgets/Folder";
import { Icon } from "../widgets/Icon";
import { OverlapNote } from "../widgets/OverlapNote";
import { StatusPill } from "../widgets/StatusMark";
import { BriefVerdictChip } from "../widgets/VerdictChip";
import type { Branch, ItemLine as ItemLineData, Status, Title } from "../wire";
import { translate } from "../words";
import { Age } from "./Age";

export function ItemLine({
  line,
  onListSessions,
}: {
  line: ItemLineData;
  onListSessions: () => void;
}): JSX.Element {
  switch (line.kind) {
    case "name":
      return <span class="line label cut">{line.text}</span>;
    case "title":
      return <TitleLine title={line.title} keepsRoomForStatus={line.slot} />;
    case "directory":
      return (
        <span class="line row directory">
          {line.status && <StatusPill status={line.status} />}
          <Folder text={line.text} />
        </span>
      );
    case "branch":
      return <BranchLine branch={line.branch} status={line.status} />;
    case "more":
      return (
        <button type="button" class="line more-members" onClick={onListSessions}>
          {line.text}
        </button>
      );
  }
}

type TitleLineProps = {
  title: Title;
  /** True to indent a title that has no status, so that it lines up with the titles that have one. */
  keepsRoomForStatus?: boolean;
};

export function TitleLine({ title, keepsRoomForStatus }: TitleLineProps): JSX.Element {
  const { text, status, session } = title;
  const isOpen = session === route.value.session;
  return (
    <>
      <a
        class="line row headline"
        href={hrefOf({ session })}
        draggable={false}
        aria-current={isOpen ? "page" : undefined}
      >
        {status && <StatusPill status={status} />}
        {!status && keepsRoomForStatus && <span class="status-spacer" />}
        {title.is_starred && <Star />}
        <Owner name={title.owner} />
        <span class="cut">{text}</span>
        {title.verdict && <BriefVerdictChip chip={title.verdict} />}
        {title.wait && (
          <span class="waited small" title={translate("state-waiting")} aria-hidden>
            <ElapsedTime since={title.wait.since} format={formatWaitBriefly} />
          </span>
        )}
        {title.is_unread && !isOpen && <UnreadDot />}
        {title.age && <Age since={title.age.since} />}
      </a>
      <OverlapNote text={title.overlap} />
    </>
  );
}

function BranchLine({ branch, status }: { branch: Branch; status: Status | null }): JSX.Element {
  const pullRequest = branch.pull_request;
  return (
    <span class="line row branch">
      {status ? <StatusPill status={status} /> : <Icon name="branch" />}
      <span class="cut grow">{branch.name}</span>
      <ChangeCounts counts={branch.changes} />
      {pullRequest && (
        <a class="chip" href={pullRequest.url} target="_blank" rel="noreferrer" draggable={false}>
          {pullRequest.label}
        </a>
      )}
    </span>
  );
}

export function Star(): JSX.Element {
  return (
    <span class="star" role="img" aria-label={translate("starred")}>
      <Icon name="star" />
    </span>
  );
}

export function UnreadDot(): JSX.Element {
  return <span class="unread" role="img" aria-label={translate("unread")} />;
}
