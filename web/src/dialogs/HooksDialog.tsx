// Offers to install Claude Code's hooks, and does so once the user has seen the change and agreed.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { whyNotSent } from "../asks/useAnswerSender";
import { panel } from "../panels";
import { isGallery } from "../route";
import { request } from "../source/http";
import { store, stored } from "../storage";
import { announce } from "../widgets/CopyButton";
import type { Offer } from "../wire";
import { say } from "../words";
import { Dialog } from "./Dialog";

const offer = signal<Offer | null>(null);

async function look(): Promise<void> {
  if (stored("hooks") || isGallery) return;
  offer.value = await request("hooks", {}).then(
    (response) => response.json(),
    () => null,
  );
}

function dismiss(): void {
  store("hooks", "declined");
  offer.value = null;
}

export function HooksOffer(): JSX.Element | null {
  useEffect(() => void look(), []);
  return (
    offer.value && (
      <div class="column below hooks-offer small">
        <span class="dim">{say("hooks-offer")}</span>
        <span class="buttons">
          <button type="button" class="button" onClick={dismiss}>
            {say("dismiss")}
          </button>
          <button type="button" class="button" onClick={() => panel.open("hooks")}>
            {say("hooks-set-up")}
          </button>
        </span>
      </div>
    )
  );
}

export function Hooks(): JSX.Element {
  const { path, diff = "" } = offer.value ?? {};
  const install = async (): Promise<void> => {
    announce(await request("hooks", {}, diff).then(() => say("hooks-done"), whyNotSent));
    panel.close();
    await look();
  };
  return (
    <Dialog title="hooks">
      <p class="dim">{say("hooks-hint")}</p>
      <p class="mono">{path}</p>
      <pre class="hooks-diff">
        {diff.split("\n").map((line) => (
          <div class={{ "+": "green", "-": "red" }[line.charAt(0)] ?? "dim"}>{line}</div>
        ))}
      </pre>
      <div class="buttons">
        <button type="button" class="button main" onClick={install}>
          {say("hooks-install")}
        </button>
      </div>
    </Dialog>
  );
}
