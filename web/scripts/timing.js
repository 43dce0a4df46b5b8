// What the benchmarks of the page have in common.

import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { binary } from "../tests/binary.js";

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
export const spread = (values) =>
  `${quantile(values, 0.5).toFixed(0)} ms (at worst ${quantile(values, 1).toFixed(0)})`;
export const report = (what, figure) => console.log(`| ${what} | ${figure} |`);

/** The longest run of plain words in a session's last reply. */
export function lastWords(session, env) {
  const shown = execFileSync(binary("release"), ["show", "--json", session], { env, maxBuffer: 1e9 });
  const reply = JSON.parse(shown).entries.findLast((entry) => entry.kind === "reply");
  const runs = reply.text.match(/\p{L}[\p{L} ]+/gu);
  return runs.toSorted((a, b) => b.length - a.length)[0].trim();
}

/** Runs in the page: the time of the first frame in which a reply that holds `text` is on screen. */
export async function shownAt(text) {
  const isShown = (reply) =>
    reply.textContent.includes(text) &&
    reply.checkVisibility({ visibilityProperty: true }) &&
    reply.getBoundingClientRect().top < innerHeight;
  do await new Promise(requestAnimationFrame);
  while (![...document.querySelectorAll(".reply")].some(isShown));
  return Date.now();
}

/** Adds a reply to a session, and returns how long that took to be on screen. */
export async function append(page, session, text) {
  const shown = page.evaluate(shownAt, text);
  await page.waitForTimeout(200 + Math.random() * 17);
  const began = Date.now();
  appendFileSync(
    session,
    `${JSON.stringify({ type: "assistant", timestamp: new Date(), message: { content: text } })}\n`,
  );
  return (await shown) - began;
}
