import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { say } from "../words";
import { Icon, type IconName } from "./Icon";

/** A short message at the foot of the page. */
export const toast = signal("");
let timer = 0;

export function announce(message: string): void {
  toast.value = message;
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      toast.value = "";
    },
    1000 + 50 * message.length,
  );
}

export async function copy(text: string | Promise<string>): Promise<void> {
  try {
    await navigator.clipboard.writeText(await text);
    announce(say("copied"));
  } catch {
    announce(say("copy-failed"));
  }
}

export function absolute(fragment: string): string {
  return new URL(fragment, location.href).href;
}

type Props = { text: () => string | Promise<string>; label?: string; icon?: IconName };

export function CopyButton({ text, label = say("copy"), icon = "copy" }: Props): JSX.Element {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={() => copy(text())}>
      <Icon name={icon} />
    </button>
  );
}
