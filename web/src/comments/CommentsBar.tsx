// Counts the draft comments, lists them, and sends or copies them as one follow-up.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { warn } from "../log";
import { useSession } from "../session/context";
import { errorMessage } from "../source/errors";
import { copyToClipboard } from "../widgets/clipboard";
import { Icon } from "../widgets/Icon";
import { showToast } from "../widgets/toast";
import { translate } from "../words";
import { CommentBox } from "./CommentBox";
import { commentsOf, followUpOf, inReadingOrder, openEditorOf, placeOf } from "./comments";

export function CommentsBar(): JSX.Element | null {
  const { view, source, header } = useSession();
  const comments = commentsOf(view);
  const isSending = view.remember("is-sending-comments", false);
  const isListed = view.remember("are-comments-listed", false);
  const toggle = useRef<HTMLButtonElement>(null);
  const count = comments.value.length;
  if (count === 0) return null;
  const canSend = source.sendPrompt !== undefined && header.value?.takes.prompt === true;

  async function send(): Promise<void> {
    const sent = comments.value;
    isSending.value = true;
    openEditorOf(view).value = null;
    try {
      await source.sendPrompt?.(followUpOf(sent));
      // The user may have written more while the request was in flight.
      comments.value = comments.value.filter((comment) => !sent.includes(comment));
      view.isFollowing.value = true;
      showToast(translate("changes-comments-sent"));
    } catch (error) {
      warn("The comments could not be sent.", error);
      showToast(errorMessage(error, "not-sent"));
    }
    isSending.value = false;
  }

  function discard(): void {
    openEditorOf(view).value = null;
    comments.value = [];
  }

  return (
    <section class="column comments-bar" aria-label={translate("changes-comments")}>
      {isListed.value && (
        <div class="comment-list">
          {inReadingOrder(comments.value).map((comment) => (
            <div key={comment.id}>
              <p class="small dim cut">
                {placeOf(comment)} <code>{comment.code}</code>
              </p>
              <CommentBox
                comment={comment}
                boxKey={`list:${comment.id}`}
                onLeave={() => toggle.current?.focus()}
              />
            </div>
          ))}
          <button type="button" class="text-button" onClick={discard}>
            {translate("changes-comments-discard")}
          </button>
        </div>
      )}
      <div class="row">
        <button
          ref={toggle}
          type="button"
          class="row"
          aria-expanded={isListed.value}
          onClick={() => {
            isListed.value = !isListed.value;
          }}
        >
          {count === 1 ? translate("changes-one-comment") : translate("changes-comment-count", { x: count })}
          <Icon name={isListed.value ? "down" : "up"} />
        </button>
        <div class="buttons">
          <button
            type="button"
            class={canSend ? "button" : "button main"}
            onClick={() => copyToClipboard(followUpOf(comments.value))}
          >
            {translate(canSend ? "copy" : "changes-comments-copy")}
          </button>
          {canSend && (
            <button type="button" class="button main" disabled={isSending.value} onClick={send}>
              {translate("changes-comments-send")}
            </button>
          )}
        </div>
      </div>
    </section>
  );
}
