import type { ComponentChild, JSX } from "preact";
import { useSession } from "../session/context";
import { Icon } from "./Icon";

type Props = { id: string; isOpen: boolean; children: ComponentChild };

/** A line with an arrow, which opens and closes the content under it. */
export function FoldButton({ id, isOpen, children }: Props): JSX.Element {
  const { view } = useSession();
  return (
    <button
      type="button"
      class="row fold"
      data-stop
      aria-expanded={isOpen}
      onClick={() => view.setOpen(id, !isOpen)}
    >
      {children}
      <Icon name="right" />
    </button>
  );
}
