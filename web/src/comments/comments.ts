// The user's comments on lines of diffs. They are a draft until the user sends or discards them.

import type { Signal } from "@preact/signals";
import type { ViewState } from "../session/ViewState";
import type { DiffLine } from "../wire";
import { translate } from "../words";

export type LineComment = {
  /** Names the line. A line with a number has the same id in every diff that shows it. */
  id: string;
  path: string;
  line: number | null;
  isRemoved: boolean;
  code: string;
  text: string;
};

export function commentsOf(view: ViewState): Signal<LineComment[]> {
  return view.rememberDraft<LineComment[]>("comments", []);
}

/** Names the one place where a comment is being edited, or is null. */
export function openEditorOf(view: ViewState): Signal<string | null> {
  return view.remember<string | null>("comment-editor", null);
}

/** Returns a comment without a text. `position` tells apart the lines that have no numbers. */
export function blankComment(path: string, line: DiffLine, position: string): LineComment {
  const number = line.new ?? line.old;
  const isRemoved = line.sign === "removed";
  const code = line.code.text;
  const id = JSON.stringify([path, number ?? position, isRemoved, code]);
  return { id, path, line: number, isRemoved, code, text: "" };
}

/** Adds or replaces a comment. One with no text is removed. */
export function saveComment(view: ViewState, comment: LineComment): void {
  const comments = commentsOf(view);
  const all = comments.value;
  if (comment.text.trim() === "") {
    comments.value = all.filter(({ id }) => id !== comment.id);
  } else if (all.some(({ id }) => id === comment.id)) {
    comments.value = all.map((other) => (other.id === comment.id ? comment : other));
  } else {
    comments.value = [...all, comment];
  }
}

/** Such as `cart.py, line 12`. */
export function placeOf({ path, line, isRemoved }: LineComment): string {
  if (line === null) return path;
  return translate(isRemoved ? "changes-comment-place-removed" : "changes-comment-place", {
    x: path,
    y: line,
  });
}

export function inReadingOrder(comments: LineComment[]): LineComment[] {
  return [...comments].sort((a, b) => a.path.localeCompare(b.path) || (a.line ?? 0) - (b.line ?? 0));
}

/** The one prompt that carries all the comments. */
export function followUpOf(comments: LineComment[]): string {
  const paragraphs = inReadingOrder(comments).map(
    (comment) => `${placeOf(comment)}\n> ${comment.code}\n\n${comment.text.trim()}`,
  );
  return [translate("changes-comments-opening"), ...paragraphs].join("\n\n");
}
