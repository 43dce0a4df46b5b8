// The buttons that approve or reject a call or a plan.

import type { ComponentChild, JSX } from "preact";
import { Icon } from "../widgets/Icon";
import type { Answer, Controls } from "../wire";
import { translate } from "../words";
import type { AnswerSender } from "./useAnswerSender";

const APPROVE: Answer = { kind: "approve", option: null };
const REJECT: Answer = { kind: "reject", reason: "" };

type Props = { controls: Controls; sender: AnswerSender; onWriteReason: () => void };

export function PermissionButtons({ controls, sender, onWriteReason }: Props): JSX.Element {
  return (
    <span class="buttons">
      <OptionsMenu options={controls.options} sender={sender}>
        <button type="button" onClick={onWriteReason}>
          {translate("reject-with-reason")}
        </button>
      </OptionsMenu>
      <button type="button" class="button" onClick={() => sender.send(REJECT)}>
        {controls.reject}
      </button>
      <button type="button" class="button main" onClick={() => sender.send(APPROVE)}>
        {controls.approve}
      </button>
    </span>
  );
}

export function PlanButtons({ controls, sender, onWriteReason }: Props): JSX.Element {
  return (
    <span class="buttons">
      {controls.options.length > 0 && <OptionsMenu options={controls.options} sender={sender} />}
      <button type="button" class="button" onClick={onWriteReason}>
        {translate("refine")}
      </button>
      <button type="button" class="button" onClick={() => sender.send(REJECT)}>
        {sender.sent === REJECT ? translate("saving") : controls.reject}
      </button>
      <button type="button" class="button main" onClick={() => sender.send(APPROVE)}>
        {sender.sent === APPROVE ? translate("executing") : controls.approve}
      </button>
    </span>
  );
}

type OptionsMenuProps = { options: string[]; sender: AnswerSender; children?: ComponentChild };

/** A menu of the other ways to approve that the agent offers, such as "Always allow". `children` come last. */
function OptionsMenu({ options, sender, children }: OptionsMenuProps): JSX.Element {
  return (
    <details class="menu">
      <summary class="icon-button" aria-label={translate("more-options")}>
        <Icon name="down" />
      </summary>
      <div>
        {options.map((label, index) => (
          <button type="button" onClick={() => sender.send({ kind: "approve", option: index })}>
            {label}
          </button>
        ))}
        {children}
      </div>
    </details>
  );
}
