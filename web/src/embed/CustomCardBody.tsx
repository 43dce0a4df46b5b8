// A card's body that the host draws. It stands in the host's own DOM, where the host's styles reach it.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Card } from "../wire";
import type { Renderer, ToolCall } from "./element";
import type { Transcript } from "./index";

type Props = { element: HTMLElement; transcript: Transcript; card: Card; renderer: Renderer };

let slots = 0;

function parsed(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text || undefined;
  }
}

export function Own({ element, transcript, card, renderer }: Props): JSX.Element {
  const [box, life] = useMemo(
    () =>
      [
        Object.assign(document.createElement("div"), { slot: `call-${++slots}` }),
        new AbortController(),
      ] as const,
    [],
  );
  useLayoutEffect(() => {
    element.append(box);
    return () => {
      life.abort();
      box.remove();
    };
  }, []);
  useLayoutEffect(() => {
    const texts = transcript.card(card.call ?? "");
    const call: ToolCall = {
      id: card.call ?? "",
      name: card.tool ?? "",
      state: card.state,
      input: parsed(texts?.input),
      output: parsed(texts?.output),
    };
    // One renderer's fault must not take the transcript with it.
    try {
      const drawn = renderer(call, box, life.signal);
      if (typeof drawn === "string" || drawn instanceof Node) box.replaceChildren(drawn);
    } catch (error) {
      reportError(error);
    }
  }, [card, renderer]);
  return <slot class="custom-body" name={box.slot} />;
}
