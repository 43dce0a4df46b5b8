// The digits that answer the ask on screen. They are the same as in the terminal view.
//
// A key presses the control that has its digit as `data-answer-key`, so it can do nothing that a click cannot.

import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { showToast } from "../widgets/toast";
import { translate } from "../words";

export const APPROVE_KEY = 1;
export const REJECT_KEY = 2;
export const REASON_KEY = 3;
export const FIRST_OPTION_KEY = 4;
export const LAST_KEY = 9;

/** New controls ignore input for this long, so that what was meant for something else cannot answer. */
export const NEW_CONTROLS_DISABLED_MS = 400;
/** A digit that comes this soon after another character is part of some text, and not an answer. */
const MIN_PAUSE_AFTER_TYPING_MS = 400;
/** A box that is wholly on screen can be reported as a little less, since its edges are rounded to pixels. */
const WHOLE_RATIO = 0.98;

/** When each ask's last row came wholly on screen. An ask whose last row is not on screen has no entry. */
const onScreenSince = new Map<HTMLElement, number>();
let lastCharacterAt = Number.NEGATIVE_INFINITY;

/** Lets keys answer an ask while its last row, which has its buttons, is on screen. */
export function useAnswerKeys(footer: RefObject<HTMLElement | null>, askId: string, formName: string): void {
  useEffect(() => {
    const ask = footer.current;
    const row = ask?.querySelector(".foot");
    if (!ask || !row || askId === "") return;
    const observer = new IntersectionObserver(
      (changes) => {
        const isWhole = (changes.at(-1)?.intersectionRatio ?? 0) >= WHOLE_RATIO;
        if (isWhole) onScreenSince.set(ask, performance.now());
        else onScreenSince.delete(ask);
      },
      { threshold: WHOLE_RATIO },
    );
    observer.observe(row);
    return () => {
      observer.disconnect();
      onScreenSince.delete(ask);
    };
  }, [askId, formName]);
}

/** Is told of every key, in a text box or not. Returns true if this one follows closely on a character. */
export function noteKey(event: KeyboardEvent): boolean {
  const now = performance.now();
  const followsCharacter = now - lastCharacterAt < MIN_PAUSE_AFTER_TYPING_MS;
  const isDigit = /^[1-9]$/.test(event.key);
  if (event.key.length === 1 && (!isDigit || followsCharacter)) lastCharacterAt = now;
  return followsCharacter;
}

export function answerByKey(key: string): void {
  const ask = meantAsk();
  const since = ask && onScreenSince.get(ask);
  if (!ask || !since || performance.now() - since < NEW_CONTROLS_DISABLED_MS) return;
  const control = ask.querySelector<HTMLElement>(`[data-answer-key="${key}"]:enabled`);
  if (!control) return;

  // What the key would approve is shown first, and a second press approves it.
  const closedMenu = control.closest<HTMLDetailsElement>("details:not([open])");
  const showMore = ask.closest(".card")?.querySelector<HTMLElement>('.more[aria-expanded="false"]');
  if (closedMenu && key !== String(REASON_KEY)) closedMenu.open = true;
  else if (showMore && key !== String(REJECT_KEY) && key !== String(REASON_KEY)) showMore.click();
  else control.click();
}

/** Returns the only ask on screen, or else the one that has the focus. If there is none, it says why. */
function meantAsk(): HTMLElement | undefined {
  const asks = [...onScreenSince.keys()].filter((ask) => !ask.closest("[inert]"));
  if (asks.length === 1) return asks[0];
  const focusedCard = document.activeElement?.closest(".card");
  const focused = asks.find((ask) => ask.closest(".card") === focusedCard);
  if (!focused) showToast(translate(asks.length === 0 ? "no-ask" : "which-ask"));
  return focused;
}
