// A short message at the bottom of the page, which goes away by itself.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { ServerMessage } from "./ServerMessage";

const MIN_DISPLAY_MS = 1000;
const DISPLAY_MS_PER_CHARACTER = 50;

const message = signal<string>("");
let hideTimer: number | undefined;

export function showToast(text: string): void {
  message.value = text;
  clearTimeout(hideTimer);
  hideTimer = setTimeout(hideToast, MIN_DISPLAY_MS + DISPLAY_MS_PER_CHARACTER * text.length);
}

function hideToast(): void {
  message.value = "";
}

export function Toast(): JSX.Element {
  return (
    <output class="toast">
      <ServerMessage text={message.value} />
    </output>
  );
}
