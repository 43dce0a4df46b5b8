// Entries hold cards, and the card of a sub-agent or a script holds more cards and entries.
// The inner list gets those two components from this context, because importing them would form a circle.

import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Ref } from "../wire";

/**
 * Where a card stands in a list of nested steps. While the list is running, its `latest` row looks
 * in progress. Every `other` row shows its true state.
 */
export type StepPosition = "latest" | "other";

export type NestedComponents = {
  Card: ComponentType<{ partRef: Ref; stepPosition: StepPosition }>;
  Entry: ComponentType<{ partRef: Ref }>;
};

export const NestedComponentsContext = createContext<NestedComponents | null>(null);

export function useNestedComponents(): NestedComponents {
  const components = useContext(NestedComponentsContext);
  if (!components) throw new Error("A card with nested steps must be drawn inside an Entry.");
  return components;
}
