// A card's body that the app draws with its own renderer. The body is a child of the element in the app's
// own DOM, where the app's styles reach it, and is shown inside the card through a slot.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Card } from "../wire";
import type { Transcript } from "./index";
import { parseJsonOr } from "./json";
import type { Renderer, ToolCall } from "./renderer";

let slotCount = 0;

function createContainer(): HTMLElement {
  slotCount += 1;
  const container = document.createElement("div");
  container.slot = `call-${slotCount}`;
  return container;
}

function parseInputOrOutput(text: string | undefined): unknown {
  return text ? parseJsonOr(text, text) : undefined;
}

function toolCallOf(card: Card, transcript: Transcript): ToolCall {
  const id = card.call ?? "";
  const texts = transcript.card(id);
  return {
    id,
    name: card.tool ?? "",
    state: card.state,
    input: parseInputOrOutput(texts?.input),
    output: parseInputOrOutput(texts?.output),
  };
}

type Props = { element: HTMLElement; transcript: Transcript; card: Card; renderer: Renderer };

export function CustomCardBody({ element, transcript, card, renderer }: Props): JSX.Element {
  const container = useMemo(createContainer, []);
  const removal = useMemo(() => new AbortController(), []);

  useLayoutEffect(() => {
    element.append(container);
    return () => {
      removal.abort();
      container.remove();
    };
  }, []);

  useLayoutEffect(() => {
    const call = toolCallOf(card, transcript);
    // An error in one renderer must not break the rest of the transcript.
    try {
      const content = renderer(call, container, removal.signal);
      if (typeof content === "string" || content instanceof Node) container.replaceChildren(content);
    } catch (error) {
      reportError(error);
    }
  }, [card, renderer]);

  return <slot class="custom-body" name={container.slot} />;
}
