// Offers to install Claude Code's hooks, and installs them once the user has seen the change and agreed.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { warn } from "../log";
import { isGallery } from "../page";
import { closePanel, openPanel } from "../panels";
import { errorMessage } from "../source/errors";
import { getJson, post } from "../source/http";
import { readSetting, saveSetting } from "../storage";
import { showToast } from "../widgets/toast";
import type { Offer } from "../wire";
import { translate } from "../words";
import { Dialog } from "./Dialog";

/** The change to the settings file that would install the hooks. It is null if there is nothing to offer. */
const offer = signal<Offer | null>(null);

async function loadOffer(): Promise<void> {
  const hasDeclined = Boolean(readSetting("hooks"));
  if (hasDeclined || isGallery) return;
  try {
    offer.value = await getJson<Offer | null>("hooks", {});
  } catch (error) {
    warn("The offer to install hooks could not be loaded.", error);
    offer.value = null;
  }
}

function declineOffer(): void {
  saveSetting("hooks", "declined");
  offer.value = null;
}

/** The server is sent the diff that the user saw, and refuses if the file has changed since. */
async function install(diff: string): Promise<void> {
  try {
    await post("hooks", {}, diff);
    showToast(translate("hooks-done"));
  } catch (error) {
    warn("The hooks could not be installed.", error);
    showToast(errorMessage(error, "not-sent"));
  }
  closePanel();
  await loadOffer();
}

/** The line under the transcript that leads to the dialog. */
export function HooksOffer(): JSX.Element | null {
  useEffect(() => {
    void loadOffer();
  }, []);
  if (!offer.value) return null;
  return (
    <div class="column below hooks-offer small">
      <span class="dim">{translate("hooks-offer")}</span>
      <span class="buttons">
        <button type="button" class="button" onClick={declineOffer}>
          {translate("dismiss")}
        </button>
        <button type="button" class="button" onClick={() => openPanel("hooks")}>
          {translate("hooks-set-up")}
        </button>
      </span>
    </div>
  );
}

function colourOfDiffLine(line: string): string {
  if (line.startsWith("+")) return "green";
  if (line.startsWith("-")) return "red";
  return "dim";
}

export function HooksDialog(): JSX.Element {
  const diff = offer.value?.diff ?? "";
  return (
    <Dialog title="hooks">
      <p class="dim">{translate("hooks-hint")}</p>
      <p class="mono whole">{offer.value?.path}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard must reach it. */}
      <pre class="hooks-diff" tabIndex={0}>
        {diff.split("\n").map((line) => (
          <div class={colourOfDiffLine(line)}>{line}</div>
        ))}
      </pre>
      <div class="buttons">
        <span class="grow small dim">
          {translate("hooks-undo")} <code>tooltrail hooks uninstall</code>
        </span>
        <button type="button" class="button main" onClick={() => install(diff)}>
          {translate("hooks-install")}
        </button>
      </div>
    </Dialog>
  );
}
