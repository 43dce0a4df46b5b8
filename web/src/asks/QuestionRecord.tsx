import type { JSX } from "preact";
import type { Choice, Question } from "../wire";

type Props = { questions: Question[]; answers: string | null };

/** Shows an agent's questions when they cannot be answered here, with the answers if there are any. */
export function QuestionRecord({ questions, answers }: Props): JSX.Element {
  return (
    <div class="pad questions">
      {questions.map(({ position, text, choices }) => (
        <div>
          <p>
            {text} <span class="dim small">{position}</span>
          </p>
          {choices.map((choice) => (
            <div class="choice" data-chosen={choice.chosen}>
              <ChoiceLabel choice={choice} />
            </div>
          ))}
        </div>
      ))}
      {answers && <p class="answers">{answers}</p>}
    </div>
  );
}

export function ChoiceLabel({ choice }: { choice: Choice }): JSX.Element {
  return (
    <>
      <span class="letter">{choice.letter}</span>
      <span>
        {choice.label} <span class="dim">{choice.description}</span>
      </span>
    </>
  );
}
