// Find in session. The source does the looking, so it covers what is folded or not loaded.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { panel } from "../panels";
import { useSession } from "../session/Session";
import { Icon } from "../widgets/Icon";
import type { Found } from "../wire";
import { say } from "../words";

const TYPING_MS = 150;

export function Find(): JSX.Element {
  const { source, reading, rows } = useSession();
  const [text, setText] = useState("");
  const [result, setResult] = useState<(Found & { at: number }) | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const show = (found: Found, at: number): void => {
    const place = found.places[at];
    setResult({ ...found, at });
    if (place) reading.reveal({ place });
  };
  useLayoutEffect(() => {
    input.current?.focus();
    return () => {
      reading.query.value = "";
    };
  }, []);
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const found = text ? ((await source.find?.(text).catch(() => null)) ?? null) : null;
      if (!isWanted) return;
      reading.query.value = text;
      if (!found) return setResult(null);
      // Start at the first match from here on, or else at the last.
      const ahead = new Set(
        rows
          .peek()
          .slice(reading.topRow.peek())
          .map((row) => row.key),
      );
      const first = found.places.findIndex(([row = ""]) => ahead.has(row));
      show(found, first < 0 ? found.places.length - 1 : first);
    }, TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text]);

  const count = result?.places.length ?? 0;
  const step = (by: number): void => {
    if (result && count > 0) show(result, (result.at + by + count) % count);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && !event.isComposing) step(event.shiftKey ? -1 : 1);
  };
  const position =
    result &&
    say(count ? "position" : "no-matches", { x: result.at + 1, y: `${count}${result.more ? "+" : ""}` });
  return (
    <search class="find row">
      <Icon name="search" />
      <input
        ref={input}
        type="text"
        placeholder={say("find")}
        aria-label={say("find")}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <output class="dim small">{position}</output>
      <button type="button" class="icon-button" aria-label={say("previous")} onClick={() => step(-1)}>
        <Icon name="up" />
      </button>
      <button type="button" class="icon-button" aria-label={say("next")} onClick={() => step(1)}>
        <Icon name="down" />
      </button>
      <button type="button" class="icon-button" aria-label={say("close")} onClick={() => panel.close()}>
        <Icon name="cross" />
      </button>
    </search>
  );
}
