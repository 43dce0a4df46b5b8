// Draws the tree that Rust made of some Markdown. No string here is ever parsed as HTML.

import { type ComponentChild, h, type JSX } from "preact";
import type { Node } from "../wire";
import { Spans } from "./Code";
import { CopyButton } from "./CopyButton";

const LEVELS: Record<string, string> = { h1: "1", h2: "2", h3: "3", h4: "4" };

function draw(node: Node): ComponentChild {
  if (typeof node === "string") return node;
  if ("code" in node) {
    return (
      <div class="code-block has-copy-button">
        <pre>
          <Spans code={node.code} />
        </pre>
        <CopyButton text={() => node.code.text} />
      </div>
    );
  }
  const children = node.children.map(draw);
  if ("href" in node) {
    return (
      <a href={node.href} target="_blank" rel="noopener noreferrer" title={node.href}>
        {children}
      </a>
    );
  }
  const detail = node.detail ?? undefined;
  switch (node.tag) {
    case "br":
    case "hr":
      return h(node.tag, null);
    case "ol":
      return <ol start={Number(detail)}>{children}</ol>;
    case "table":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, so the keyboard must reach it
        <div class="table-scroller" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case "th":
    case "td":
      return h(node.tag === "th" && children.length > 0 ? "th" : "td", { "data-align": detail }, children);
    case "span":
      return <span title={detail}>{children}</span>;
    // An agent picks its levels freely, so they set the look and stay out of the page's outline.
    case "h1":
    case "h2":
    case "h3":
    case "h4":
      return h("h2", { "data-level": LEVELS[node.tag] }, children);
    default:
      return h(node.tag, null, children);
  }
}

export function Markdown({ nodes }: { nodes: Node[] }): JSX.Element {
  return <div class="prose">{nodes.map(draw)}</div>;
}
