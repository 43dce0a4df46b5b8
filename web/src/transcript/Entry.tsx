// One entry of a transcript: a prompt, a reply, a group of calls, a file card or a notice.

import type { ComponentChild, JSX } from "preact";
import { BrowserCard } from "../browser/BrowserCard";
import { Card } from "../cards/Card";
import { usePart, useSession } from "../session/Session";
import { Clip, Pictures, Spans } from "../widgets/Code";
import { absolute, CopyButton } from "../widgets/CopyButton";
import { FileList } from "../widgets/Diff";
import { Badge, Icon } from "../widgets/Icon";
import { Many } from "../widgets/LazyList";
import { Markdown } from "../widgets/Markdown";
import type { Line, Part, Ref } from "../wire";
import { say } from "../words";

type Of<Kind extends Part["kind"]> = { id: string; part: Extract<Part, { kind: Kind }> };

/** `turn` is the number of the turn that the entry opens, if it does. */
export function Entry({ of, turn }: { of: Ref; turn?: number }): JSX.Element {
  const [part, session] = [usePart(of), useSession()];
  const link = turn ? session.href({ turn: String(turn) }) : undefined;
  return (
    <div class="entry" data-key={of.key} data-kind={part?.kind ?? "loading"} data-link={link}>
      {part && content(of.key, part, link)}
    </div>
  );
}

function content(id: string, part: Part, link?: string): ComponentChild {
  switch (part.kind) {
    case "prompt":
      return <Prompt id={id} part={part} link={link} />;
    case "reply":
      return (
        <div class="reply has-copy-button" data-stop tabIndex={-1}>
          <Markdown nodes={part.markdown} />
          <CopyButton text={() => part.text} />
        </div>
      );
    case "group":
      return <Group id={id} part={part} />;
    case "page":
      return <BrowserCard id={id} page={part} />;
    case "files":
      return <Files id={id} part={part} />;
    case "notice":
      return <Notice id={id} part={part} />;
    case "card":
    case "text":
    case "diff":
    case "image":
    case "gone":
      return null;
  }
}

function Prompt({ id, part, link }: Of<"prompt"> & { link?: string }): JSX.Element {
  return (
    <div class="prompt has-copy-button">
      {link && <CopyButton icon="link" label={say("copy-link")} text={() => absolute(link)} />}
      <CopyButton text={() => part.text} />
      <div class="bubble" data-stop tabIndex={-1}>
        <Clip id={id} owner={id} height={220}>
          {() => part.text}
        </Clip>
        <Pictures pictures={part.images} />
      </div>
    </div>
  );
}

/** A summary line. Only its label shrinks. */
export function Summary({ line }: { line: Line }): JSX.Element {
  return (
    <>
      <span class="cut" data-shimmer={line.live || undefined}>
        {line.label}
      </span>
      {line.failure_note && <span class="red">· {line.failure_note}</span>}
      {line.tag && <span class="chip">{line.tag}</span>}
      {line.verdict && <span class="chip verdict">{line.verdict}</span>}
      <Badge counts={line.counts} />
    </>
  );
}

export function Fold({
  id,
  open,
  children,
}: {
  id: string;
  open: boolean;
  children: ComponentChild;
}): JSX.Element {
  const { reading } = useSession();
  return (
    <button
      type="button"
      class="row fold"
      data-stop
      aria-expanded={open}
      onClick={() => reading.setOpen(id, !open)}
    >
      {children}
      <Icon name="right" />
    </button>
  );
}

function Group({ id, part }: Of<"group">): JSX.Element {
  const open = useSession().reading.isGroupOpen(id);
  const cards = open ? part.cards : part.asks;
  if (part.cards.length === 0) {
    return (
      <div class="row fold">
        <Summary line={part.line} />
      </div>
    );
  }
  return (
    <>
      <Fold id={id} open={open}>
        <Summary line={part.line} />
      </Fold>
      {cards.length > 0 && (
        <div class="calls">
          <Many items={cards} keyOf={(card) => card.key}>
            {(card) => <Card key={card.key} of={card} alone={part.cards.length === 1} />}
          </Many>
        </div>
      )}
    </>
  );
}

function Files({ id, part }: Of<"files">): JSX.Element {
  const open = useSession().reading.isOpen(id, false);
  return (
    <>
      <Fold id={id} open={open}>
        <Icon name="diff" />
        <span class="cut">{part.label}</span>
        <Badge counts={part.counts} />
      </Fold>
      {open && (
        <div class="calls">
          <FileList id={id} files={part.files} open={part.files.length === 1} />
        </div>
      )}
    </>
  );
}

function Notice({ id, part }: Of<"notice">): JSX.Element {
  const { about, detail, entries } = part;
  const open = useSession().reading.isOpen(id, about === "shell" || about === "message");
  const words = (
    <>
      <span class="words">{part.text}</span>
      {part.failure_note && <span class="red">· {part.failure_note}</span>}
    </>
  );
  return (
    <div class="notice" data-about={about}>
      {detail || entries.length > 0 ? (
        <Fold id={id} open={open}>
          {words}
        </Fold>
      ) : (
        <div class="row fold" data-stop tabIndex={-1}>
          {words}
        </div>
      )}
      {open && detail && (
        <div class="card" data-open>
          <Clip id={id} owner={id} height={120} tail={about === "shell"}>
            {() => (
              <pre>
                <Spans code={detail} />
              </pre>
            )}
          </Clip>
        </div>
      )}
      {open && entries.length > 0 && (
        <div class="calls history">
          <Many items={entries} keyOf={(entry) => entry.key}>
            {(entry) => <Entry key={entry.key} of={entry} />}
          </Many>
        </div>
      )}
    </div>
  );
}
