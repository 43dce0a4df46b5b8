// What each kind of card shows when it is open.

import type { ComponentChild, JSX } from "preact";
import { Asked } from "../asks/QuestionForm";
import { useSession } from "../session/Session";
import { Clip, Spans, Text } from "../widgets/Code";
import { Diff } from "../widgets/Diff";
import { Icon, type IconName } from "../widgets/Icon";
import { Markdown } from "../widgets/Markdown";
import type { Card, Code, Hit, Ref, Todo, TodoState, Word } from "../wire";
import { say } from "../words";
import { Steps } from "./NestedSteps";

const TODOS: Record<TodoState, [IconName, Word]> = {
  pending: ["circle", "todo-pending"],
  in_progress: ["arrow", "todo-in-progress"],
  completed: ["check", "todo-completed"],
};

/** Whether opening the card would show anything of its own. */
export function hasBody({ body, output, reason, images, state }: Card): boolean {
  if (reason || images.length > 0) return true;
  switch (body.kind) {
    case "command":
      return body.command !== null || output !== null;
    case "diff":
      return body.diffs.length > 0 && state !== "streaming";
    case "search":
      return body.hits.length > 0;
    case "thinking":
      return body.markdown.length > 0;
    case "agent":
      return body.steps.length + body.result.length > 0;
    case "mcp":
    case "generic":
      return output !== null;
    case "cell":
    case "script":
    case "todo":
    case "plan":
    case "question":
      return true;
  }
}

export function Body({ id, card }: { id: string; card: Card }): JSX.Element {
  const { body, state } = card;
  const isFound = useSession().reading.isFoundIn(id);
  // What is being approved is shown whole.
  const isAsked = card.footer?.open === true;
  const clipped = (name: string, height: number, content: ComponentChild, tail = false): ComponentChild =>
    isAsked ? (
      content
    ) : (
      <Clip id={`${id}:${name}`} owner={id} height={height} tail={tail}>
        {() => content}
      </Clip>
    );
  const code = (name: string, text: Code | null, height: number, prefix?: string): ComponentChild =>
    text &&
    clipped(
      name,
      height,
      <pre data-role={name} data-prefix={prefix}>
        <Spans code={text} />
      </pre>,
    );
  const stream = (name: string, text: Ref | null, height: number, tail = false): ComponentChild =>
    text &&
    clipped(
      name,
      height,
      <pre data-role={name}>
        <Text of={text} owner={id} />
      </pre>,
      tail,
    );
  const result = card.reason ? null : card.output;
  const diffs = (all: Ref[], named: boolean): ComponentChild =>
    all.map((diff) => <Diff key={diff.key} of={diff} owner={id} named={named} whole={isAsked} />);

  switch (body.kind) {
    case "command":
      return (
        <>
          {code("command", body.command, 80, "$")}
          {stream("output", result, state === "success" ? 80 : 200, state !== "success")}
        </>
      );
    case "cell":
      return (
        <>
          <div class="row small cell-label">
            <span class="mono">{body.label}</span>
            <span class="chip">{body.language}</span>
          </div>
          {code("command", body.code, 160)}
          {body.steps.length > 0 && <Steps id={id} steps={body.steps} since={card.since} />}
          {code("output", body.output, 160)}
          {code("error", body.error, 320)}
          {body.placeholder && <p class="dim pad">{body.placeholder}</p>}
          {diffs(body.diffs, true)}
        </>
      );
    case "script":
      return (
        <>
          {code("command", body.code, 160)}
          {body.has_output && stream("output", result, 80)}
        </>
      );
    case "diff":
      return <>{diffs(body.diffs, body.diffs.length > 1 || isAsked)}</>;
    case "search":
      return (
        <>
          {body.hits.length > 0
            ? clipped("hits", 200, <Hits heading={body.heading} hits={body.hits} />)
            : stream("output", result, 160)}
        </>
      );
    case "thinking":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div class={isFound ? "thought pad" : "thought pad limited-height"} tabIndex={0}>
          <Markdown nodes={body.markdown} />
        </div>
      );
    case "todo":
      return (
        <ul class="todos pad">
          {body.todos.map((todo) => (
            <TodoRow todo={todo} />
          ))}
        </ul>
      );
    case "plan":
      return (
        <>
          <div class="pad plan-title">
            <strong>{body.title}</strong> {body.progress && <span class="chip">{body.progress}</span>}
          </div>
          <Clip id={`${id}:plan`} owner={id} height={94} labels={[say("read-plan"), say("hide-plan")]}>
            {() => (
              <div class="pad">
                <Markdown nodes={body.markdown} />
              </div>
            )}
          </Clip>
        </>
      );
    case "question":
      return <>{!card.footer?.controls && <Asked questions={body.questions} answers={body.answers} />}</>;
    case "mcp":
      return (
        <>
          {!isAsked && stream("command", card.input, 120)}
          {body.json ? (
            <Clip id={`${id}:json`} owner={id} height={260} partial={body.clipped}>
              {(whole) => (
                <pre data-role="output">
                  {whole && body.clipped && result ? (
                    <Text of={result} owner={id} />
                  ) : (
                    body.json && <Spans code={body.json} />
                  )}
                </pre>
              )}
            </Clip>
          ) : (
            stream("output", result, 260)
          )}
        </>
      );
    case "agent":
      return (
        <>
          {body.steps.length > 0 && <Steps id={id} steps={body.steps} since={card.since} />}
          {!hasBody(card) && !isAsked && stream("command", card.input, 160)}
          {body.result.length > 0 &&
            clipped(
              "result",
              260,
              <div class="pad">
                <Markdown nodes={body.result} />
              </div>,
            )}
        </>
      );
    case "generic":
      return (
        <>
          {body.shows_input && stream("command", card.input, 120)}
          {stream("output", result, 260)}
        </>
      );
  }
}

function Hits({ heading, hits }: { heading: string; hits: Hit[] }): JSX.Element {
  return (
    <div class="pad hits">
      <p class="dim small">{heading}</p>
      {hits.map(({ title, note, url }) => (
        <div class="row">
          {url ? (
            <a class="cut" href={url} target="_blank" rel="noopener noreferrer">
              {title}
            </a>
          ) : (
            <span class="mono cut">{title}</span>
          )}
          <span class="dim small">{note}</span>
        </div>
      ))}
    </div>
  );
}

function TodoRow({ todo: { text, state } }: { todo: Todo }): JSX.Element {
  const [icon, word] = TODOS[state];
  return (
    <li data-todo={state}>
      <span role="img" aria-label={say(word)}>
        <Icon name={icon} />
      </span>
      <span>{text}</span>
    </li>
  );
}
