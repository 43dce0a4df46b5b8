import type { JSX } from "preact";
import { useSession } from "../session/context";
import type { ChangedFile } from "../wire";
import { translate } from "../words";
import { ChangeCounts } from "./ChangeCounts";
import { Diff } from "./Diff";
import { Icon } from "./Icon";

type Props = { id: string; files: ChangedFile[]; startsOpen: boolean };

/** A row for each file. A row opens to the file's diffs, each with a link to the call that made it. */
export function ChangedFiles({ id, files, startsOpen }: Props): JSX.Element {
  return (
    <>
      {files.map((file) => (
        <FileRow key={file.path} id={`${id}:${file.path}`} file={file} startsOpen={startsOpen} />
      ))}
    </>
  );
}

type FileRowProps = { id: string; file: ChangedFile; startsOpen: boolean };

function FileRow({ id, file, startsOpen }: FileRowProps): JSX.Element {
  const { view, host } = useSession();
  const isOpen = view.isOpen(id, startsOpen);
  return (
    <div class="card" data-open={isOpen}>
      <div class="head">
        <button
          type="button"
          class="row"
          data-stop
          aria-expanded={isOpen}
          onClick={() => view.setOpen(id, !isOpen)}
        >
          <Icon name="file" />
          <span class="mono cut path">{file.path}</span>
          <span class="grow" />
          <ChangeCounts counts={file.counts} />
        </button>
      </div>
      {isOpen &&
        file.edits.map(({ call, diff, turn }) => (
          <div key={diff.key} class="edit">
            {host.hrefOf && (
              <a class="row small" href={host.hrefOf({ call })}>
                {turn !== null && `${translate("turn", { x: turn })} · `}
                {translate("go-to-call")}
                <Icon name="arrow" />
              </a>
            )}
            <Diff partRef={diff} ownerKey={id} />
          </div>
        ))}
    </div>
  );
}
