// Jumps to a call or a message, and opens whatever it is folded in.

import { warn } from "../log";
import type { KeyPath } from "../source/source";
import type { Session } from "./Session";

export function jumpToCall(session: Session, callId: string): Promise<void> {
  return jumpTo(session, session.source.locateCall?.(callId));
}

export function jumpToMessage(session: Session, location: string): Promise<void> {
  return jumpTo(session, session.source.locateMessage?.(location));
}

async function jumpTo({ view }: Session, locating: Promise<KeyPath | null> | undefined): Promise<void> {
  try {
    const path = await locating;
    if (path) view.jumpToPart(path);
  } catch (error) {
    warn("The target of the link could not be located.", error);
  }
}
