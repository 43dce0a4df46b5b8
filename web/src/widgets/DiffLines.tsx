// The lines of a diff, each followed by the user's comment on it.

import { Fragment, type JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { CommentBox } from "../comments/CommentBox";
import { blankComment, commentsOf, openEditorOf } from "../comments/comments";
import { useSession } from "../session/context";
import type { DiffLine, Sign } from "../wire";
import { translate } from "../words";
import { HighlightedCode } from "./Code";

const SIGNS: Record<Sign, string> = { same: "\u00a0", added: "+", removed: "−" };
const STEPS_BY_KEY: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

type Props = {
  /** Names this drawing of the diff. */
  id: string;
  /** Names the diff, wherever it is drawn. */
  diffKey: string;
  path: string;
  hunks: DiffLine[][];
  maxLines?: number;
  /** It is called when the user needs lines that may be out of view. */
  onReveal?(): void;
};

/** Returns the number of digits in the last line's number, or 0 if the lines have no numbers. */
function lineNumberDigits(lastLine: DiffLine | undefined): number {
  const largest = Math.max(lastLine?.old ?? 0, lastLine?.new ?? 0);
  return largest === 0 ? 0 : String(largest).length;
}

function commentLabel(line: DiffLine): string {
  const number = line.new ?? line.old;
  if (number === null) return translate("changes-comment-on-line");
  return translate(line.sign === "removed" ? "changes-comment-on-removed" : "changes-comment-on", {
    x: number,
  });
}

export function DiffLines({ id, diffKey, path, hunks, maxLines, onReveal }: Props): JSX.Element {
  const { view, host } = useSession();
  const container = useRef<HTMLDivElement>(null);
  // Tab stops at one line of a diff, and the arrow keys lead to the others.
  const [tabStop, setTabStop] = useState(0);
  const openEditor = openEditorOf(view);
  const comments = new Map(commentsOf(view).value.map((comment) => [comment.id, comment]));
  const lines = hunks.flatMap((hunk, hunkIndex) =>
    hunk.map((line, lineIndex) => ({ line, followsGap: hunkIndex > 0 && lineIndex === 0 })),
  );
  const shownLines = lines.slice(0, maxLines);

  function focusLine(index: number): void {
    container.current?.querySelectorAll<HTMLElement>(".gutter")[index]?.focus();
  }

  function onKeyDown(event: KeyboardEvent, index: number): void {
    const step = STEPS_BY_KEY[event.key];
    if (step === undefined) return;
    event.preventDefault();
    onReveal?.();
    focusLine(index + step);
  }

  return (
    <div ref={container} class="diff mono" style={{ "--digits": lineNumberDigits(lines.at(-1)?.line) }}>
      {shownLines.map(({ line, followsGap }, index) => {
        const blank = blankComment(path, line, `${diffKey}:${index}`);
        const comment = comments.get(blank.id);
        const boxKey = `${id}:${blank.id}`;
        return (
          <Fragment key={blank.id}>
            <div data-sign={line.sign} data-gap={followsGap || undefined}>
              {host.takesComments ? (
                <button
                  type="button"
                  class="gutter"
                  data-old={line.old}
                  data-new={line.new}
                  aria-label={commentLabel(line)}
                  tabIndex={index === Math.min(tabStop, shownLines.length - 1) ? 0 : -1}
                  onFocus={() => setTabStop(index)}
                  onKeyDown={(event) => onKeyDown(event, index)}
                  onClick={() => {
                    onReveal?.();
                    view.isFollowing.value = false;
                    openEditor.value = boxKey;
                  }}
                >
                  {SIGNS[line.sign]}
                </button>
              ) : (
                <span class="gutter" data-old={line.old} data-new={line.new}>
                  {SIGNS[line.sign]}
                </span>
              )}
              <span>
                <HighlightedCode code={line.code} />
              </span>
            </div>
            {(comment || openEditor.value === boxKey) && (
              <CommentBox comment={comment ?? blank} boxKey={boxKey} onLeave={() => focusLine(index)} />
            )}
          </Fragment>
        );
      })}
    </div>
  );
}
