import type { ComponentChild, JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "../widgets/Icon";

type Props = { icon: IconName; label: string; children: (close: () => void) => ComponentChild };

/** A button, and the panel that it opens beside itself. */
export function Popup({ icon, label, children }: Props): JSX.Element {
  const id = useId();
  const [button, panel] = [useRef<HTMLButtonElement>(null), useRef<HTMLDivElement>(null)];
  const [place, setPlace] = useState<Record<string, string> | null>(null);
  const onToggle = ({ newState }: { newState: string }): void => {
    const box = button.current?.getBoundingClientRect();
    if (!box) return;
    const side: Record<string, string> =
      box.top < innerHeight / 2
        ? { top: `${box.bottom + 4}px` }
        : { bottom: `${innerHeight - box.top + 4}px` };
    setPlace(newState === "open" ? { ...side, "--right": `${box.right}px` } : null);
  };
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
      <div
        ref={panel}
        id={id}
        class="popup"
        popover="auto"
        title=""
        style={place ?? {}}
        onBeforeToggle={onToggle}
      >
        {place && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}
