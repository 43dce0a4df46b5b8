import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../widgets/Icon";
import { translate } from "../words";

/** A menu of further answers. A choice, Esc or a click elsewhere closes it. */
export function OptionsMenu({ children }: { children: ComponentChild }): JSX.Element {
  const menu = useRef<HTMLDetailsElement>(null);

  function close(): void {
    if (menu.current) menu.current.open = false;
  }

  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== "Escape" || !menu.current?.open) return;
      // Esc closes one thing at a time.
      event.stopPropagation();
      close();
      menu.current.querySelector("summary")?.focus();
    }
    function onClick(event: MouseEvent): void {
      const summary = menu.current?.querySelector("summary");
      if (summary && !event.composedPath().includes(summary)) close();
    }
    const stop = new AbortController();
    addEventListener("keydown", onKeyDown, { capture: true, signal: stop.signal });
    addEventListener("click", onClick, { signal: stop.signal });
    return () => stop.abort();
  }, []);

  return (
    <details class="menu" ref={menu}>
      <summary class="icon-button" aria-label={translate("more-options")}>
        <Icon name="down" />
      </summary>
      <div>{children}</div>
    </details>
  );
}
