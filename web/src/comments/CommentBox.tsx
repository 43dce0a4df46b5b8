import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/context";
import { translate } from "../words";
import { type LineComment, openEditorOf, saveComment } from "./comments";

type Props = {
  comment: LineComment;
  /** Names this box, since one comment can be shown in several. */
  boxKey: string;
  /** It is called when the box's controls are about to go, so that the focus can be put elsewhere. */
  onLeave(): void;
};

/** One comment, with the controls that edit and remove it. */
export function CommentBox({ comment, boxKey, onLeave }: Props): JSX.Element {
  const { view } = useSession();
  const openEditor = openEditorOf(view);

  function close(): void {
    onLeave();
    openEditor.value = null;
  }

  function remove(): void {
    onLeave();
    saveComment(view, { ...comment, text: "" });
  }

  if (openEditor.value === boxKey) return <CommentEditor comment={comment} onClose={close} />;
  return (
    <div class="line-comment">
      <p>{comment.text}</p>
      <button
        type="button"
        class="text-button"
        onClick={() => {
          openEditor.value = boxKey;
        }}
      >
        {translate("changes-comment-edit")}
      </button>
      <button type="button" class="text-button" onClick={remove}>
        {translate("changes-comment-remove")}
      </button>
    </div>
  );
}

/** Each keystroke is saved, so that closing the box in any way loses nothing. */
function CommentEditor({ comment, onClose }: { comment: LineComment; onClose(): void }): JSX.Element {
  const { view } = useSession();
  const [text, setText] = useState(comment.text);
  const textarea = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => textarea.current?.focus(), []);

  function onKeyDown(event: KeyboardEvent): void {
    const closes = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!closes || event.isComposing) return;
    event.preventDefault();
    // Escape would otherwise close Changes as well.
    event.stopPropagation();
    onClose();
  }

  return (
    <div class="line-comment">
      <textarea
        ref={textarea}
        rows={1}
        aria-label={translate("changes-comment")}
        placeholder={translate("changes-comment")}
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          saveComment(view, { ...comment, text: event.currentTarget.value });
        }}
        onKeyDown={onKeyDown}
      />
      <button type="button" class="button" onClick={onClose}>
        {translate("changes-comment-done")}
      </button>
    </div>
  );
}
