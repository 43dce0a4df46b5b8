import { warn } from "../log";
import { translate } from "../words";
import { showToast } from "./toast";

/** Copies `text`, and tells the user whether that worked. */
export async function copyToClipboard(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showToast(translate("copied"));
  } catch (error) {
    warn("The text could not be copied.", error);
    showToast(translate("copy-failed"));
  }
}

/** Turns a fragment into an address that works when it is pasted elsewhere. */
export function absoluteUrl(fragment: string): string {
  return new URL(fragment, location.href).href;
}
