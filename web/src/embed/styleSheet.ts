import app from "../styles/app.css?inline";
import base from "../styles/base.css?inline";
import browser from "../styles/browser.css?inline";
import cards from "../styles/cards.css?inline";
import code from "../styles/code.css?inline";
import entries from "../styles/entries.css?inline";
import review from "../styles/review.css?inline";
import element from "./element.css?inline";

let sheet: CSSStyleSheet | undefined;

/** Returns the style sheet that all elements share. It is made on first use, because a server has no DOM. */
export function sharedStyleSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([base, app, entries, cards, browser, code, review, element].join("\n"));
  }
  return sheet;
}
