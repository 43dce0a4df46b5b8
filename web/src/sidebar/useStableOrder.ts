// Keeps the sidebar's items from moving while the mouse is over one of them.

import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Section, SidebarItem } from "../wire";

/** Returns the latest content in the previous order. New items go last, and items that have gone stay. */
function inPreviousOrder(previous: Section[], latest: Section[]): Section[] {
  if (previous.length === 0) return latest;

  const latestByKey = new Map<string, SidebarItem>();
  for (const section of latest) {
    for (const item of section.items) latestByKey.set(item.key, item);
  }
  const sections = previous.map(({ label, items }) => ({
    label,
    items: items.map((item) => latestByKey.get(item.key) ?? item),
  }));

  const previousKeys = new Set(previous.flatMap((section) => section.items.map((item) => item.key)));
  const newItems = [...latestByKey.values()].filter((item) => !previousKeys.has(item.key));
  sections.at(-1)?.items.push(...newItems);
  return sections;
}

/** Fixes the height of each item above `hovered`, and frees the rest. With null, it frees them all. */
function fixHeightsAbove(list: HTMLElement, hovered: Element | null): void {
  let isAbove = hovered !== null;
  for (const item of list.querySelectorAll<HTMLElement>(".item")) {
    if (item === hovered) isAbove = false;
    if (!isAbove) item.style.height = "";
    else if (item.style.height === "") item.style.height = `${item.offsetHeight}px`;
  }
}

type StableOrder = {
  /** The sections to draw. */
  sections: Section[];
  /** Lets the items move again, until the mouse next moves. Call it before the user changes the list. */
  unfreeze: () => void;
};

/** While the mouse is over an item, all items keep their order, and those above it keep their heights. */
export function useStableOrder(list: RefObject<HTMLElement | null>, latest: Section[]): StableOrder {
  const [isFrozen, setIsFrozen] = useState(false);
  const shown = useRef<Section[]>(latest);
  shown.current = isFrozen ? inPreviousOrder(shown.current, latest) : latest;

  function setHovered(item: Element | null): void {
    if (list.current) fixHeightsAbove(list.current, item);
    setIsFrozen(item !== null);
  }

  function unfreeze(): void {
    setHovered(null);
  }

  function onPointerMove(event: PointerEvent): void {
    const hasMoved = event.movementX !== 0 || event.movementY !== 0;
    if (event.pointerType !== "mouse" || !hasMoved || !(event.target instanceof Element)) return;
    const item = event.target.closest(".item:not(:has(:popover-open))");
    if (item) setHovered(item);
  }

  useEffect(() => {
    const stop = new AbortController();
    list.current?.addEventListener("pointermove", onPointerMove, { signal: stop.signal });
    list.current?.addEventListener("pointerleave", unfreeze, { signal: stop.signal });
    addEventListener("blur", unfreeze, { signal: stop.signal });
    return () => stop.abort();
  }, [list.current]);

  return { sections: shown.current, unfreeze };
}
