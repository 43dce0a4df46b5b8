// A list inside one row, such as a group of a thousand calls. Only its stretches near the screen are drawn.

import type { ComponentChild, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/Session";

const STRETCH = 40;
const ROW_HEIGHT = 28;

type Props<T> = {
  items: T[];
  keyOf: (item: T) => string;
  children: (item: T, index: number) => ComponentChild;
};

export function Many<T>({ items, keyOf, children }: Props<T>): JSX.Element {
  const place = useSession().reading.target.value?.place ?? [];
  const stretches = Array.from({ length: Math.ceil(items.length / STRETCH) }, (_, number) => {
    const first = number * STRETCH;
    const some = items.slice(first, first + STRETCH);
    // Both ends are where a reader arrives, and so is the target of a jump.
    const isKept =
      first === 0 || first + STRETCH >= items.length || some.some((item) => place.includes(keyOf(item)));
    return (
      <Stretch key={first} isKept={isKept}>
        {some.map((item, index) => children(item, first + index))}
      </Stretch>
    );
  });
  return <>{stretches}</>;
}

function Stretch({ isKept, children }: { isKept: boolean; children: ComponentChild }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const height = useRef(STRETCH * ROW_HEIGHT);
  const [isNear, setNear] = useState(isKept);
  useEffect(() => {
    if (isKept || !box.current) return setNear(true);
    const look = (seen: IntersectionObserverEntry[]): void => {
      height.current = box.current?.offsetHeight ?? height.current;
      setNear(seen.at(-1)?.isIntersecting === true);
    };
    const observer = new IntersectionObserver(look, {
      root: box.current.closest(".scroller"),
      rootMargin: "1200px",
    });
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [isKept]);
  const isDrawn = isKept || isNear;
  return (
    <div class="chunk" ref={box} style={{ height: isDrawn ? "auto" : `${height.current}px` }}>
      {isDrawn && children}
    </div>
  );
}
