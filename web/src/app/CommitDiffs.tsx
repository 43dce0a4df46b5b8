// Git's own diff of each commit that the session made.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { warn } from "../log";
import { useSession } from "../session/context";
import { errorMessage } from "../source/errors";
import { FileRow } from "../widgets/ChangedFiles";
import { Hunks } from "../widgets/Diff";
import { Icon } from "../widgets/Icon";
import type { Commit, CommitFile } from "../wire";
import { translate } from "../words";

/** With more commits or files than this, they start closed. */
const MAX_COMMITS_SHOWN_OPEN = 3;
const MAX_FILES_SHOWN_OPEN = 30;

export function CommitDiffs({ commits }: { commits: Commit[] }): JSX.Element {
  const { view } = useSession();
  return (
    <>
      {commits.map(({ id, subject }) => {
        const isOpen = view.isOpen(`commit:${id}`, commits.length <= MAX_COMMITS_SHOWN_OPEN);
        return (
          <div key={id} class="commit">
            <button
              type="button"
              class="row"
              data-stop
              aria-expanded={isOpen}
              onClick={() => view.setOpen(`commit:${id}`, !isOpen)}
            >
              <Icon name={isOpen ? "down" : "right"} />
              <span class="mono dim">{id}</span>
              <span class="cut">{subject}</span>
            </button>
            {isOpen && <CommitFiles id={id} />}
          </div>
        );
      })}
    </>
  );
}

function CommitFiles({ id }: { id: string }): JSX.Element {
  const { source } = useSession();
  const [files, setFiles] = useState<CommitFile[] | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  async function load(): Promise<void> {
    try {
      const loaded = await source.loadCommit?.(id);
      if (loaded) setFiles(loaded);
      else setProblem(translate("changes-no-commit"));
    } catch (error) {
      warn("The commit could not be loaded.", error);
      setProblem(errorMessage(error, "offline"));
    }
  }
  useEffect(() => void load(), [source, id]);

  if (!files) return <p class="dim">{problem ?? translate("loading")}</p>;
  return (
    <>
      {files.map((file) => {
        const key = `commit:${id}:${file.path}`;
        return (
          <FileRow key={key} id={key} file={file} startsOpen={files.length <= MAX_FILES_SHOWN_OPEN}>
            <Hunks diffKey={key} ownerKey={key} path={file.path} hunks={file.hunks} />
          </FileRow>
        );
      })}
    </>
  );
}
