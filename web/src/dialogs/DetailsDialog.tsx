// Lists the facts about the open session, and the command that resumes it.

import type { JSX } from "preact";
import { useSession } from "../session/context";
import { formatDateAndTime } from "../time";
import { CopyButton } from "../widgets/CopyButton";
import type { Header, Word } from "../wire";
import { translate } from "../words";
import { Dialog } from "./Dialog";

export function DetailsDialog(): JSX.Element {
  const header = useSession().header.value;
  return (
    <Dialog title="details">
      <dl>{header && <Facts header={header} />}</dl>
    </Dialog>
  );
}

function Facts({ header }: { header: Header }): JSX.Element {
  const started = header.started ? formatDateAndTime(header.started) : null;
  return (
    <>
      <Fact label="team-owner" value={header.owner} />
      <Fact label="agent" value={header.agent} />
      <Fact label="model" value={header.model} />
      <Fact label="folder" value={header.cwd} />
      <Fact label="branch" value={header.branch} />
      <Fact label="time" value={[started, header.duration].filter(Boolean).join(" · ")} />
      <Fact label="tokens" value={header.tokens} />
      <Fact label="cost" value={[header.cost, ...header.cost_notes].filter(Boolean).join("\n")} />
      <Fact label="context" value={header.context} />
      {header.resume && (
        <>
          <dt>{translate("resume")}</dt>
          <dd class="resume">
            <code>{header.resume}</code>
            <CopyButton text={header.resume} />
          </dd>
        </>
      )}
    </>
  );
}

function Fact({ label, value }: { label: Word; value: string | null }): JSX.Element | null {
  if (!value) return null;
  return (
    <>
      <dt>{translate(label)}</dt>
      <dd class="whole">{value}</dd>
    </>
  );
}
