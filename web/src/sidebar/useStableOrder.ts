// Keeps cards from moving under the pointer.

import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Section } from "../wire";

/** `before`'s places with `now`'s contents. What is new goes last, and what has gone stays. */
function inPlace(before: Section[], now: Section[]): Section[] {
  const items = new Map(now.flatMap((section) => section.items.map((item) => [item.key, item])));
  const held = before.map(({ label, items: old }) => ({
    label,
    items: old.map((item) => items.get(item.key) ?? item),
  }));
  for (const item of before.flatMap((section) => section.items)) items.delete(item.key);
  held.at(-1)?.items.push(...items.values());
  return held.length > 0 ? held : now;
}

/** The sections to draw. While a mouse is over a card they keep their order, and those above it their heights. */
export function useHeld(list: RefObject<HTMLElement | null>, sections: Section[]): [Section[], () => void] {
  const [isHeld, setHeld] = useState(false);
  const shown = useRef(sections);
  shown.current = isHeld ? inPlace(shown.current, sections) : sections;
  const pin = (pointed: Element | null): void => {
    let isAbove = pointed !== null;
    for (const card of list.current?.querySelectorAll<HTMLElement>(".item") ?? []) {
      isAbove &&= card !== pointed;
      card.style.height = isAbove ? card.style.height || `${card.offsetHeight}px` : "";
    }
    setHeld(pointed !== null);
  };
  useEffect(() => {
    const stop = new AbortController();
    const onMove = ({ target, pointerType, movementX, movementY }: PointerEvent): void => {
      const card = target instanceof Element ? target.closest(".item:not(:has(:popover-open))") : null;
      if (card && pointerType === "mouse" && (movementX || movementY)) pin(card);
    };
    list.current?.addEventListener("pointermove", onMove, { signal: stop.signal });
    list.current?.addEventListener("pointerleave", () => pin(null), { signal: stop.signal });
    addEventListener("blur", () => pin(null), { signal: stop.signal });
    return () => stop.abort();
  }, [list.current]);
  return [shown.current, () => pin(null)];
}
