// The buttons that approve or reject a call or a plan.

import type { JSX } from "preact";
import { useSession } from "../session/context";
import type { Answer, Controls } from "../wire";
import { translate } from "../words";
import { APPROVE_KEY, FIRST_OPTION_KEY, LAST_KEY, REASON_KEY, REJECT_KEY } from "./answerKeys";
import { OptionsMenu } from "./OptionsMenu";
import type { AnswerSender } from "./useAnswerSender";

const APPROVE: Answer = { kind: "approve", option: null };
const REJECT: Answer = { kind: "reject", reason: "" };

type Props = { controls: Controls; sender: AnswerSender; onWriteReason: () => void };

/** An answer that also covers later requests, such as "Always allow". */
type LastingOption = { label: string; answerKey: number; answer: Answer };

function lastingOptions({ options, rejection_options }: Controls): LastingOption[] {
  const all: Omit<LastingOption, "answerKey">[] = [];
  for (const [option, label] of options.entries()) {
    all.push({ label, answer: { kind: "approve", option } });
  }
  for (const [option, label] of rejection_options.entries()) {
    all.push({ label, answer: { kind: "reject", reason: "", option } });
  }
  return all.map((option, index) => ({ ...option, answerKey: FIRST_OPTION_KEY + index }));
}

export function AnswerButtons({ controls, sender, onWriteReason }: Props): JSX.Element {
  const isPlan = controls.kind === "plan";
  const options = lastingOptions(controls);
  // Without a plain approval, the lasting ones are the only way on, so they are not hidden in the menu.
  const shownCount = controls.has_plain_approval ? 0 : controls.options.length;
  const menuOptions = options.slice(shownCount);

  function renderOption({ label, answerKey, answer }: LastingOption, look?: string): JSX.Element {
    return (
      <AnswerButton label={label} answerKey={answerKey} look={look} onClick={() => sender.send(answer)} />
    );
  }

  return (
    <span class="buttons">
      {(!isPlan || menuOptions.length > 0) && (
        <OptionsMenu>
          {!isPlan && (
            <AnswerButton
              label={translate("reject-with-reason")}
              answerKey={REASON_KEY}
              onClick={onWriteReason}
            />
          )}
          {menuOptions.map((option) => renderOption(option))}
        </OptionsMenu>
      )}
      {isPlan && (
        <AnswerButton
          label={translate("refine")}
          answerKey={REASON_KEY}
          look="button"
          onClick={onWriteReason}
        />
      )}
      <AnswerButton
        label={isPlan && sender.sent === REJECT ? translate("saving") : controls.reject}
        answerKey={REJECT_KEY}
        look="button"
        onClick={() => sender.send(REJECT)}
      />
      {options.slice(0, shownCount).map((option) => renderOption(option, "button"))}
      {controls.has_plain_approval && (
        <AnswerButton
          label={isPlan && sender.sent === APPROVE ? translate("executing") : controls.approve}
          answerKey={APPROVE_KEY}
          look="button main"
          onClick={() => sender.send(APPROVE)}
        />
      )}
    </span>
  );
}

type AnswerButtonProps = { label: string; answerKey: number; look?: string; onClick: () => void };

function AnswerButton({ label, answerKey, look, onClick }: AnswerButtonProps): JSX.Element {
  const hasKey = useSession().host.hasAnswerKeys === true && answerKey <= LAST_KEY;
  const key = hasKey ? String(answerKey) : undefined;
  return (
    <button type="button" class={look} data-answer-key={key} aria-keyshortcuts={key} onClick={onClick}>
      {label}
    </button>
  );
}
