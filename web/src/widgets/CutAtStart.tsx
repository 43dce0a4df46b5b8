import type { JSX } from "preact";

/** Text that loses its start, and not its end, when it does not fit. That suits a path. */
export function CutAtStart({ text }: { text: string }): JSX.Element {
  return (
    <span class="cut cut-start">
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
}
