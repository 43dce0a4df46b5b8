import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/context";
import { translate } from "../words";

/** Content may exceed its height by this much, since a button in place of a line or two would save nothing. */
const OVERFLOW_ALLOWED_PX = 40;

type Props = {
  /** The key under which the user's choice to expand this clip is remembered. */
  id: string;
  /** The key of the card or entry that holds the clip. A search that leads there expands the clip. */
  ownerKey: string;
  height: number;
  /** True to cut the start and keep the end in view, as for a command that failed. */
  keepsEnd?: boolean;
  /** True if expanding draws more content, so that the button is needed even if the content fits. */
  hasMore?: boolean;
  expandLabel?: string;
  collapseLabel?: string;
  /** The content, or a function that draws it differently once it is expanded. */
  children: JSX.Element | string | ((isExpanded: boolean) => ComponentChild);
};

/** Cuts its content to a height, with a button that shows the rest if there is any. */
export function Clip({
  id,
  ownerKey,
  height,
  keepsEnd,
  hasMore,
  expandLabel = translate("show-more"),
  collapseLabel = translate("hide"),
  children,
}: Props): JSX.Element {
  const { view } = useSession();
  const stateKey = `clip:${id}`;
  const isExpanded = view.isOpen(stateKey, view.isSearchTarget(ownerKey));
  const content = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  const maxUncutHeight = height + OVERFLOW_ALLOWED_PX;

  useLayoutEffect(() => {
    function measure(): void {
      setOverflows((content.current?.offsetHeight ?? 0) > maxUncutHeight);
    }
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (content.current) observer.observe(content.current);
    measure();
    return () => observer.disconnect();
  }, [maxUncutHeight]);

  let maxHeight = `${maxUncutHeight}px`;
  let cutEdge: "start" | "end" | undefined;
  if (isExpanded) {
    maxHeight = "none";
  } else if (overflows) {
    maxHeight = `${height}px`;
    cutEdge = keepsEnd ? "start" : "end";
  }

  return (
    <>
      <div class="clip" data-cut={cutEdge} style={{ maxHeight }}>
        <div ref={content}>{typeof children === "function" ? children(isExpanded) : children}</div>
      </div>
      {(overflows || hasMore) && (
        <button
          type="button"
          class="more"
          aria-expanded={isExpanded}
          onClick={() => view.setOpen(stateKey, !isExpanded)}
        >
          {isExpanded ? collapseLabel : expandLabel}
        </button>
      )}
    </>
  );
}
