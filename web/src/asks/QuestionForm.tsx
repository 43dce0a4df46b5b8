// An agent's questions: as a form while they can be answered, and otherwise as a record.

import type { ComponentChild, JSX } from "preact";
import { useSession } from "../session/Session";
import { Icon } from "../widgets/Icon";
import type { Choice, Question, Reply } from "../wire";
import { say } from "../words";
import type { Sending } from "./useAnswerSender";

const SKIPPED: Reply = { choices: [], text: "" };

function label({ letter, label, description }: Choice): ComponentChild {
  return (
    <>
      <span class="letter">{letter}</span>
      <span>
        {label} <span class="dim">{description}</span>
      </span>
    </>
  );
}

export function Asked({
  questions,
  answers,
}: {
  questions: Question[];
  answers: string | null;
}): JSX.Element {
  return (
    <div class="pad questions">
      {questions.map(({ position, text, choices }) => (
        <div>
          <p>
            {text} <span class="dim small">{position}</span>
          </p>
          {choices.map((choice) => (
            <div class="choice" data-chosen={choice.chosen}>
              {label(choice)}
            </div>
          ))}
        </div>
      ))}
      {answers && <p class="answers">{answers}</p>}
    </div>
  );
}

export function Questions({
  id,
  questions,
  sending,
}: {
  id: string;
  questions: Question[];
  sending: Sending;
}): JSX.Element | null {
  const form = useSession().reading.kept(`form:${id}`, { at: 0, replies: questions.map(() => SKIPPED) });
  const { at, replies } = form.value;
  const [question, reply = SKIPPED] = [questions[at], replies[at]];
  if (!question) return null;
  const { choices, text } = reply;
  const isLast = at === questions.length - 1;
  const isReady =
    choices.length === 0
      ? text.trim() !== "" || question.min === 0
      : choices.length >= question.min && choices.length <= question.max;
  const set = (next: Reply, step = 0): void => {
    form.value = { at: at + step, replies: replies.with(at, next) };
  };
  const advance = (next: Reply): void => {
    set(next, isLast ? 0 : 1);
    if (isLast) void sending.send("send", { kind: "replies", replies: form.value.replies });
  };
  const pick = (index: number): void => {
    const others = question.max === 1 ? [] : choices.filter((each) => each !== index);
    set({ text, choices: choices.includes(index) ? others : [...others, index].sort((a, b) => a - b) });
  };
  return (
    <>
      <div class="pad questions">
        <div class="row">
          <p class="grow">{question.text}</p>
          {question.position && (
            <>
              <button
                type="button"
                class="icon-button"
                aria-label={say("previous-question")}
                disabled={at === 0}
                onClick={() => set(reply, -1)}
              >
                <Icon name="left" />
              </button>
              <span class="dim small">{question.position}</span>
              <button
                type="button"
                class="icon-button"
                aria-label={say("next-question")}
                disabled={isLast}
                onClick={() => set(reply, 1)}
              >
                <Icon name="right" />
              </button>
            </>
          )}
        </div>
        {question.choices.map((choice, index) => (
          <button
            type="button"
            class="choice"
            aria-pressed={choices.includes(index)}
            data-chosen={choices.includes(index)}
            onClick={() => pick(index)}
          >
            {label(choice)}
          </button>
        ))}
        {question.free_text && (
          <input
            type="text"
            placeholder={say("type-answer")}
            aria-label={say("type-answer")}
            value={text}
            onInput={(event) => set({ choices, text: event.currentTarget.value })}
          />
        )}
      </div>
      <div class="foot">
        <span class="dot" />
        <span class="dim grow">{say("state-waiting")}</span>
        <span class="buttons">
          <button type="button" class="button" onClick={() => advance(SKIPPED)}>
            {say("skip")}
          </button>
          <button type="button" class="button main" disabled={!isReady} onClick={() => advance(reply)}>
            {say(isLast ? "send" : "next")}
          </button>
        </span>
      </div>
    </>
  );
}
