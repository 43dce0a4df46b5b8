import { useEffect, useState } from "preact/hooks";
import type { Row } from "../wire";

function keyOfRowAround(node: Node | null): string | undefined {
  return node?.parentElement?.closest<HTMLElement>("[data-row]")?.dataset.row;
}

/**
 * Returns the indexes of the rows in which the text selection starts and ends.
 * Those rows must stay in the document when they scroll out of view, or the selection would be lost.
 */
export function useSelectedRows(rows: Row[]): number[] {
  const [startKey, setStartKey] = useState<string>();
  const [endKey, setEndKey] = useState<string>();

  useEffect(() => {
    function onSelectionChange(): void {
      const selection = getSelection();
      const hasSelection = selection !== null && !selection.isCollapsed;
      setStartKey(hasSelection ? keyOfRowAround(selection.anchorNode) : undefined);
      setEndKey(hasSelection ? keyOfRowAround(selection.focusNode) : undefined);
    }
    document.addEventListener("selectionchange", onSelectionChange);
    return () => document.removeEventListener("selectionchange", onSelectionChange);
  }, []);

  const indexes: number[] = [];
  for (const key of [startKey, endKey]) {
    if (key === undefined) continue;
    const index = rows.findIndex((row) => row.key === key);
    if (index >= 0) indexes.push(index);
  }
  return indexes;
}
