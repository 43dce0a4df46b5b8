import type { JSX } from "preact";
import { usePart, useSession } from "../session/Session";
import type { ChangedFile, DiffLine, Ref, Sign } from "../wire";
import { say } from "../words";
import { Clip, Spans } from "./Code";
import { Badge, Icon } from "./Icon";

const SIGNS: Record<Sign, string> = { same: "\u00a0", added: "+", removed: "−" };
const HEIGHT = 260;
/** More lines than a clipped diff can show. */
const DRAWN = 20;

function Lines({ hunks, limit }: { hunks: DiffLine[][]; limit: number }): JSX.Element {
  const lines = hunks.flatMap((hunk, number) =>
    hunk.map((line, index) => ({ line, gap: number > 0 && index === 0 })),
  );
  const last = lines.at(-1)?.line;
  const digits = String(Math.max(last?.old ?? 0, last?.new ?? 0) || "").length;
  return (
    <div class="diff mono" style={{ "--digits": digits }}>
      {lines.slice(0, limit).map(({ line, gap }) => (
        <div data-sign={line.sign} data-gap={gap || undefined}>
          <span class="gutter" data-old={line.old} data-new={line.new}>
            {SIGNS[line.sign]}
          </span>
          <span>
            <Spans code={line.code} />
          </span>
        </div>
      ))}
    </div>
  );
}

type Props = { of: Ref; owner: string; named?: boolean; whole?: boolean };

export function Diff({ of, owner, named, whole }: Props): JSX.Element | null {
  const part = usePart(of);
  if (part?.kind !== "diff") return null;
  const lines = (all: boolean): JSX.Element => (
    <Lines hunks={part.hunks} limit={all ? Number.POSITIVE_INFINITY : DRAWN} />
  );
  return (
    <>
      {named && (
        <div class="row file-name">
          <span class="mono cut">{part.path}</span>
          <Badge counts={part.counts} />
        </div>
      )}
      {part.hunks.length > 0 &&
        (whole ? (
          lines(true)
        ) : (
          <Clip id={of.key} owner={owner} height={HEIGHT}>
            {lines}
          </Clip>
        ))}
    </>
  );
}

/** A row for each file, which opens to its diffs, each with a link to the call that made it. */
export function FileList({
  id,
  files,
  open,
}: {
  id: string;
  files: ChangedFile[];
  open: boolean;
}): JSX.Element {
  return (
    <>
      {files.map((file) => (
        <FileRow key={file.path} id={`${id}:${file.path}`} file={file} open={open} />
      ))}
    </>
  );
}

function FileRow({
  id,
  file,
  open: byDefault,
}: {
  id: string;
  file: ChangedFile;
  open: boolean;
}): JSX.Element {
  const { reading, host } = useSession();
  const open = reading.isOpen(id, byDefault);
  return (
    <div class="card" data-open={open}>
      <div class="head">
        <button
          type="button"
          class="row"
          data-stop
          aria-expanded={open}
          onClick={() => reading.setOpen(id, !open)}
        >
          <Icon name="file" />
          <span class="mono cut path">{file.path}</span>
          <span class="grow" />
          <Badge counts={file.counts} />
        </button>
      </div>
      {open &&
        file.edits.map(({ call, diff, turn }) => (
          <div key={diff.key} class="edit">
            {host.link && (
              <a class="row small" href={host.link({ call })}>
                {turn !== null && `${say("turn", { x: turn })} · `}
                {say("go-to-call")}
                <Icon name="arrow" />
              </a>
            )}
            <Diff of={diff} owner={id} />
          </div>
        ))}
    </div>
  );
}
