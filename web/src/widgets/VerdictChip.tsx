// The chip that says whether a session's work holds up.

import type { JSX } from "preact";
import type { VerdictChip as Chip, Word, WorkVerdict } from "../wire";
import { translate } from "../words";
import { Icon, type IconName } from "./Icon";

const ICONS: Record<WorkVerdict, IconName> = {
  passed: "shield-check",
  failed: "shield-cross",
  stale: "shield-alert",
  unknown: "shield-dash",
  not_run: "shield",
};

/** In a narrow line only a warning has a word. Any other verdict is its icon alone. */
const BRIEF_LABELS: Partial<Record<WorkVerdict, Word>> = { failed: "brief-failed", stale: "brief-stale" };

export function VerdictChip({ chip }: { chip: Chip }): JSX.Element {
  return (
    <span class="work-verdict" data-verdict={chip.verdict} data-tone={chip.tone}>
      <Icon name={ICONS[chip.verdict]} />
      {chip.label}
    </span>
  );
}

/** The chip for a line that has little room. Its whole label is its tooltip, and what a screen reader says. */
export function BriefVerdictChip({ chip }: { chip: Chip }): JSX.Element {
  const word = BRIEF_LABELS[chip.verdict];
  return (
    <span
      class="work-verdict brief"
      data-verdict={chip.verdict}
      data-tone={chip.tone}
      role="img"
      aria-label={chip.label}
      title={chip.label}
    >
      <Icon name={ICONS[chip.verdict]} />
      {word && translate(word)}
    </span>
  );
}
