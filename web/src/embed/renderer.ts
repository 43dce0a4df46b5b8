// The types for an app's own cards.

/** `input` and `output` are parsed if they are JSON, and are otherwise text. */
export type ToolCall = { id: string; name: string; state: string; input: unknown; output: unknown };

/**
 * Draws the body of a call's card, and is called again at each change. It returns a node or text, or else
 * draws into `container` itself. `gone` is aborted once the container has been removed from the document.
 */
export type Renderer = (call: ToolCall, container: HTMLElement, gone: AbortSignal) => unknown;
