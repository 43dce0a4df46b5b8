// One session in the digest. All of it is a link to the session.

import type { JSX } from "preact";
import { hrefOf } from "../route";
import { formatTimeOrDate, formatWaitBriefly } from "../time";
import { ElapsedTime } from "../widgets/ElapsedTime";
import { StatusPill } from "../widgets/StatusMark";
import { VerdictChip } from "../widgets/VerdictChip";
import type { DigestChanges, DigestSession } from "../wire";
import { translate } from "../words";

type Props = { session: DigestSession; namesProject?: boolean };

export function DigestItem({ session, namesProject }: Props): JSX.Element {
  const { row, request, asks, last_words } = session;
  return (
    <a class="digest-item" href={hrefOf({ session: row.id })}>
      <div class="digest-title">
        {row.status && <StatusPill status={row.status} />}
        <b class="grow clamped">{row.title}</b>
        {row.wait ? (
          <span class="waited small">
            <ElapsedTime since={row.wait.since} format={formatWaitBriefly} />
          </span>
        ) : (
          <span class="dim small">{formatTimeOrDate(row.updated)}</span>
        )}
      </div>
      {request && (
        <p class="cut dim">
          {translate("digest-request")} {request}
        </p>
      )}
      {asks.map((asked, index) => (
        <p key={index} class="digest-ask clamped">
          <span>{asked.label}</span> {asked.is_code ? <code>{asked.text}</code> : asked.text}
        </p>
      ))}
      {asks.length === 0 && last_words && <p class="clamped">{last_words}</p>}
      <div class="digest-facts dim small">
        {row.owner && <span>{row.owner}</span>}
        {namesProject && <span>{session.project}</span>}
        {session.ending && <span data-status={row.status}>{session.ending}</span>}
        {row.verdict && <VerdictChip chip={row.verdict} />}
        {session.changes && <Changes changes={session.changes} />}
        {session.cost && <span>{session.cost}</span>}
        <span>{translate(`agent-${row.agent}`)}</span>
      </div>
    </a>
  );
}

function Changes({ changes }: { changes: DigestChanges }): JSX.Element {
  const { label, counts, counts_prefix } = changes;
  return (
    <span>
      {label} {counts_prefix}{" "}
      {counts && (
        <>
          <span class="green">+{counts.added}</span> <span class="red">−{counts.removed}</span>
        </>
      )}
    </span>
  );
}
