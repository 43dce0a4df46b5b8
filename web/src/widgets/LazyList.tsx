// A list inside one row of the transcript, such as a group of a thousand calls.
// It is divided into chunks, and only the chunks near the screen are drawn.

import type { ComponentChild, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/context";

const ITEMS_PER_CHUNK = 40;
const ESTIMATED_ITEM_HEIGHT_PX = 28;
/** A chunk is drawn while it is within this distance of the screen. */
const DRAW_DISTANCE_PX = 1200;

type Props<T> = {
  items: T[];
  /** Returns the key of the item's part. */
  keyOf: (item: T) => string;
  children: (item: T, index: number) => ComponentChild;
};

export function LazyList<T>({ items, keyOf, children: renderItem }: Props<T>): JSX.Element {
  const jumpPath = useSession().view.jumpTarget.value?.path ?? [];
  const chunks: JSX.Element[] = [];
  for (let start = 0; start < items.length; start += ITEMS_PER_CHUNK) {
    const end = start + ITEMS_PER_CHUNK;
    const chunkItems = items.slice(start, end);
    // The user arrives at either end of the list, or at the target of a jump, so those must be ready.
    const isAtEitherEnd = start === 0 || end >= items.length;
    const isAlwaysDrawn = isAtEitherEnd || chunkItems.some((item) => jumpPath.includes(keyOf(item)));
    chunks.push(
      <Chunk key={start} isAlwaysDrawn={isAlwaysDrawn}>
        {chunkItems.map((item, index) => renderItem(item, start + index))}
      </Chunk>,
    );
  }
  return <>{chunks}</>;
}

type ChunkProps = { isAlwaysDrawn: boolean; children: ComponentChild };

/** While a chunk is not drawn, it is an empty box of the height that it last had. */
function Chunk({ isAlwaysDrawn, children }: ChunkProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const lastHeight = useRef(ITEMS_PER_CHUNK * ESTIMATED_ITEM_HEIGHT_PX);
  const [isNearScreen, setIsNearScreen] = useState(isAlwaysDrawn);

  useEffect(() => {
    if (isAlwaysDrawn || !box.current) {
      setIsNearScreen(true);
      return;
    }
    function onIntersection(changes: IntersectionObserverEntry[]): void {
      if (box.current) lastHeight.current = box.current.offsetHeight;
      setIsNearScreen(changes.at(-1)?.isIntersecting === true);
    }
    const observer = new IntersectionObserver(onIntersection, {
      root: box.current.closest(".scroller"),
      rootMargin: `${DRAW_DISTANCE_PX}px`,
    });
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [isAlwaysDrawn]);

  const isDrawn = isAlwaysDrawn || isNearScreen;
  return (
    <div class="chunk" ref={box} style={{ height: isDrawn ? "auto" : `${lastHeight.current}px` }}>
      {isDrawn && children}
    </div>
  );
}
