// Finds text in the open session. The source does the searching, so it covers what is closed or not loaded.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { warn } from "../log";
import { closePanel } from "../panels";
import { useSession } from "../session/context";
import type { Direction } from "../session/navigation";
import type { Session } from "../session/Session";
import { Icon } from "../widgets/Icon";
import type { Found } from "../wire";
import { translate } from "../words";

/** The search starts once the user has stopped typing for this long. */
const DEBOUNCE_MS = 150;

type FindResult = { found: Found; currentIndex: number };

async function find({ source }: Session, text: string): Promise<Found | null> {
  if (text === "" || !source.find) return null;
  try {
    return await source.find(text);
  } catch (error) {
    warn("The session could not be searched.", error);
    return null;
  }
}

/** Returns the index of the first match from the top of the screen onwards, or else that of the last match. */
function indexOfNearestMatch({ rows, view }: Session, found: Found): number {
  const rowsAhead = rows.peek().slice(view.topRow.peek());
  const keysAhead = new Set(rowsAhead.map((row) => row.key));
  const index = found.places.findIndex(([rowKey = ""]) => keysAhead.has(rowKey));
  return index >= 0 ? index : found.places.length - 1;
}

function positionText({ found, currentIndex }: FindResult): string {
  const count = found.places.length;
  if (count === 0) return translate("no-matches");
  return translate("position", { x: currentIndex + 1, y: found.more ? `${count}+` : count });
}

export function FindBar(): JSX.Element {
  const session = useSession();
  const { view } = session;
  const [text, setText] = useState("");
  const [result, setResult] = useState<FindResult | null>(null);
  const input = useRef<HTMLInputElement>(null);

  function showMatch(found: Found, index: number): void {
    setResult({ found, currentIndex: index });
    const path = found.places[index];
    if (path) view.jumpToPart(path);
  }

  function moveByMatch(direction: Direction): void {
    if (!result) return;
    const count = result.found.places.length;
    if (count > 0) showMatch(result.found, (result.currentIndex + direction + count) % count);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter" && !event.isComposing) moveByMatch(event.shiftKey ? -1 : 1);
  }

  useLayoutEffect(() => {
    input.current?.focus();
    return () => {
      view.searchText.value = "";
    };
  }, []);

  useEffect(() => {
    let isOutdated = false;
    const timer = setTimeout(async () => {
      const found = await find(session, text);
      if (isOutdated) return;
      view.searchText.value = text;
      if (found) showMatch(found, indexOfNearestMatch(session, found));
      else setResult(null);
    }, DEBOUNCE_MS);
    return () => {
      isOutdated = true;
      clearTimeout(timer);
    };
  }, [text]);

  return (
    <search class="find row">
      <Icon name="search" />
      <input
        ref={input}
        type="text"
        placeholder={translate("find")}
        aria-label={translate("find")}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <output class="dim small">{result && positionText(result)}</output>
      <button
        type="button"
        class="icon-button"
        aria-label={translate("previous")}
        onClick={() => moveByMatch(-1)}
      >
        <Icon name="up" />
      </button>
      <button type="button" class="icon-button" aria-label={translate("next")} onClick={() => moveByMatch(1)}>
        <Icon name="down" />
      </button>
      <button type="button" class="icon-button" aria-label={translate("close")} onClick={closePanel}>
        <Icon name="cross" />
      </button>
    </search>
  );
}
