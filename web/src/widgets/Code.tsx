import type { ComponentChild, JSX } from "preact";
import type { Code } from "../wire";

/** Draws code or output in the spans that the server divided it into. Each span's names become `s-` classes. */
export function HighlightedCode({ code }: { code: Code }): JSX.Element {
  const pieces: ComponentChild[] = [];
  let offset = 0;
  for (const [length, names] of code.spans) {
    const text = code.text.slice(offset, offset + length);
    if (names) {
      const classes = names.replace(/\S+/g, "s-$&");
      pieces.push(<span class={classes}>{text}</span>);
    } else {
      pieces.push(text);
    }
    offset += length;
  }
  pieces.push(code.text.slice(offset));
  return <>{pieces}</>;
}
