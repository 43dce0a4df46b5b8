import type { JSX } from "preact";

/**
 * One of tooltrail's own messages. Those are written for a terminal too, so they put commands and names
 * between backticks, and this draws them as code. It is not for a transcript's text.
 */
export function ServerMessage({ text }: { text: string }): JSX.Element {
  const pieces = text.split(/`([^`]+)`/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code>{piece}</code> : piece))}</>;
}
