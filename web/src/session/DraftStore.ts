// Keeps what the user has typed in one session in `localStorage`, so that it survives a reload.

import { warn } from "../log";

const PREFIX = "tooltrail.draft.";
/** Past this many drafts in all sessions together, the oldest are dropped. */
const MAX_DRAFTS = 20;
/** A longer draft is not stored. With `MAX_DRAFTS`, this keeps within what a browser allows a site. */
const MAX_DRAFT_CHARS = 100_000;

type StoredDraft = { savedAt: number; value: unknown };

export class DraftStore {
  constructor(private readonly sessionId: string) {}

  /** Returns undefined if there is no such draft. */
  read(key: string): unknown {
    return readDraft(this.nameOf(key))?.value;
  }

  save(key: string, value: unknown): void {
    const name = this.nameOf(key);
    const text = JSON.stringify({ savedAt: Date.now(), value } satisfies StoredDraft);
    try {
      // An earlier form of the draft must not come back in place of one that cannot be stored.
      const isNew = localStorage.getItem(name) === null;
      localStorage.removeItem(name);
      if (text.length > MAX_DRAFT_CHARS) throw new RangeError("The draft is too long.");
      if (isNew) makeRoomForOne();
      localStorage.setItem(name, text);
    } catch (error) {
      warn("The draft could not be saved, so it lasts only until the page is closed.", error);
    }
  }

  remove(key: string): void {
    try {
      localStorage.removeItem(this.nameOf(key));
    } catch (error) {
      warn("The draft could not be removed.", error);
    }
  }

  private nameOf(key: string): string {
    return `${PREFIX}${JSON.stringify([this.sessionId, key])}`;
  }
}

function readDraft(name: string): StoredDraft | null {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null");
  } catch (error) {
    warn("A draft could not be read.", error);
    return null;
  }
}

function makeRoomForOne(): void {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  const drafts = names.map((name) => ({ name, savedAt: readDraft(name)?.savedAt ?? 0 }));
  const newestFirst = drafts.sort((a, b) => b.savedAt - a.savedAt);
  for (const { name } of newestFirst.slice(MAX_DRAFTS - 1)) localStorage.removeItem(name);
}
