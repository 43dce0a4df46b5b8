// Gives components the session that they are drawn in.

import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Part, Ref } from "../wire";
import type { Session } from "./Session";

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession needs a SessionContext.Provider above it.");
  return session;
}

/** Loads the part that `ref` names. While a newer revision loads, the previous one is returned. */
export function usePart(ref: Ref): Part | undefined {
  const { parts } = useSession();
  useLayoutEffect(() => parts.want(ref), [parts, ref.key, ref.rev]);
  return parts.get(ref.key);
}
