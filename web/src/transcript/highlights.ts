// Marks the text that a search found. It paints ranges, so the elements and the selection stay as they are.

export function matchesIn(root: Node, query: string): Range[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");
  const ranges: Range[] = [];
  for (const { index, 0: found } of query ? text.matchAll(pattern) : []) {
    const [first, last] = [index, index + found.length - 1].map((at) =>
      nodes.findLast(({ start }) => start <= at),
    );
    if (!first || !last || ranges.length === 1000) break;
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + found.length - last.start);
    ranges.push(range);
  }
  return ranges;
}

/** Keeps the matches under `root` marked as it changes. Returns how to stop. */
export function keepMarked(root: Element, query: string): () => void {
  if (!("highlights" in CSS) || !query) return () => {};
  const mark = (): void => void CSS.highlights.set("found", new Highlight(...matchesIn(root, query)));
  const observer = new MutationObserver(mark);
  observer.observe(root, { childList: true, characterData: true, subtree: true });
  mark();
  return () => {
    observer.disconnect();
    CSS.highlights.delete("found");
  };
}
