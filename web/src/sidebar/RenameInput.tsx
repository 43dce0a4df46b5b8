import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { translate } from "../words";

type Props = {
  name: string;
  /** This is called when the input loses the focus. After Escape, it is given the old name. */
  onDone: (name: string) => void;
};

/** The input in which the user renames a workspace. */
export function RenameInput({ name, onDone }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);

  // The value is set only once, so that an update of the sidebar does not undo the user's typing.
  useLayoutEffect(() => {
    if (!input.current) return;
    input.current.value = name;
    input.current.focus();
    input.current.select();
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || !input.current) return;
    if (event.key === "Escape") input.current.value = name;
    if (event.key === "Enter" || event.key === "Escape") input.current.blur();
  }

  return (
    <input
      ref={input}
      class="line label"
      aria-label={translate("workspace-name")}
      placeholder={translate("workspace-name")}
      onKeyDown={onKeyDown}
      onBlur={(event) => onDone(event.currentTarget.value)}
    />
  );
}
