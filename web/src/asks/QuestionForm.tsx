// The form that answers an agent's questions. It shows one question at a time, and sends all replies together.

import type { JSX } from "preact";
import { useSession } from "../session/context";
import { Icon } from "../widgets/Icon";
import type { Question, Reply } from "../wire";
import { translate } from "../words";
import { ChoiceLabel } from "./QuestionRecord";
import type { AnswerSender } from "./useAnswerSender";

/** An empty reply tells the agent that the question was skipped. */
const EMPTY_REPLY: Reply = { choices: [], text: "" };

type FormState = { questionIndex: number; replies: Reply[] };

function isComplete(reply: Reply, question: Question): boolean {
  const count = reply.choices.length;
  if (count === 0) return reply.text.trim() !== "" || question.min === 0;
  return count >= question.min && count <= question.max;
}

/** Returns the chosen indexes after a click on one choice. */
function toggleChoice(chosen: number[], clicked: number, question: Question): number[] {
  if (chosen.includes(clicked)) return chosen.filter((index) => index !== clicked);
  if (question.max === 1) return [clicked];
  return [...chosen, clicked].sort((a, b) => a - b);
}

type Props = { askId: string; questions: Question[]; sender: AnswerSender };

export function QuestionForm({ askId, questions, sender }: Props): JSX.Element | null {
  const form = useSession().view.remember<FormState>(`form:${askId}`, {
    questionIndex: 0,
    replies: questions.map(() => EMPTY_REPLY),
  });
  const { questionIndex, replies } = form.value;
  const question = questions[questionIndex];
  if (!question) return null;
  const reply = replies[questionIndex] ?? EMPTY_REPLY;
  const isLast = questionIndex === questions.length - 1;

  function setReply(next: Reply): void {
    form.value = { questionIndex, replies: replies.with(questionIndex, next) };
  }

  function showQuestion(index: number): void {
    form.value = { ...form.value, questionIndex: index };
  }

  function submitReply(finalReply: Reply): void {
    setReply(finalReply);
    if (isLast) void sender.send({ kind: "replies", replies: form.value.replies });
    else showQuestion(questionIndex + 1);
  }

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
                aria-label={translate("previous-question")}
                disabled={questionIndex === 0}
                onClick={() => showQuestion(questionIndex - 1)}
              >
                <Icon name="left" />
              </button>
              <span class="dim small">{question.position}</span>
              <button
                type="button"
                class="icon-button"
                aria-label={translate("next-question")}
                disabled={isLast}
                onClick={() => showQuestion(questionIndex + 1)}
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
            aria-pressed={reply.choices.includes(index)}
            data-chosen={reply.choices.includes(index)}
            onClick={() => setReply({ ...reply, choices: toggleChoice(reply.choices, index, question) })}
          >
            <ChoiceLabel choice={choice} />
          </button>
        ))}
        {question.free_text && (
          <input
            type="text"
            placeholder={translate("type-answer")}
            aria-label={translate("type-answer")}
            value={reply.text}
            onInput={(event) => setReply({ ...reply, text: event.currentTarget.value })}
          />
        )}
      </div>
      <div class="foot">
        <span class="dot" />
        <span class="dim grow">{translate("state-waiting")}</span>
        <span class="buttons">
          <button type="button" class="button" onClick={() => submitReply(EMPTY_REPLY)}>
            {translate("skip")}
          </button>
          <button
            type="button"
            class="button main"
            disabled={!isComplete(reply, question)}
            onClick={() => submitReply(reply)}
          >
            {translate(isLast ? "send" : "next")}
          </button>
        </span>
      </div>
    </>
  );
}
