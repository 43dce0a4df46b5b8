import type { ComponentChild, CSSProperties, JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "../widgets/Icon";

const GAP_FROM_BUTTON_PX = 4;

/** The popup opens downwards from a button in the upper half of the screen, and otherwise upwards. */
function positionBeside(button: HTMLElement): CSSProperties {
  const box = button.getBoundingClientRect();
  const right = `${box.right}px`;
  if (box.top < innerHeight / 2) return { top: `${box.bottom + GAP_FROM_BUTTON_PX}px`, "--right": right };
  return { bottom: `${innerHeight - box.top + GAP_FROM_BUTTON_PX}px`, "--right": right };
}

type Props = {
  icon: IconName;
  label: string;
  /** Draws the content. It is called only while the popup is open. */
  children: (close: () => void) => ComponentChild;
};

/** A button, and the popup that it opens beside itself. */
export function Popup({ icon, label, children: renderContent }: Props): JSX.Element {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const popup = useRef<HTMLDivElement>(null);
  // The position is null while the popup is closed.
  const [position, setPosition] = useState<CSSProperties | null>(null);

  function onBeforeToggle({ newState }: { newState: string }): void {
    if (button.current) setPosition(newState === "open" ? positionBeside(button.current) : null);
  }

  function close(): void {
    popup.current?.hidePopover();
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class="icon-button"
        aria-label={label}
        title={label}
        popovertarget={id}
      >
        <Icon name={icon} />
      </button>
      {/* The empty title keeps the tooltip of the item around the popup from showing over it. */}
      <div
        ref={popup}
        id={id}
        class="popup"
        popover="auto"
        title=""
        style={position ?? {}}
        onBeforeToggle={onBeforeToggle}
      >
        {position && renderContent(close)}
      </div>
    </>
  );
}
