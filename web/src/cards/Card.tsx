// The frame that every card shares: a header row that it closes to, a body, and an ask's footer.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Footer } from "../asks/AskFooter";
import { usePart, useSession } from "../session/Session";
import { matchesIn } from "../transcript/highlights";
import { Clip, Pictures, Spans, Text } from "../widgets/Code";
import { absolute, copy } from "../widgets/CopyButton";
import { Badge, Mark } from "../widgets/Icon";
import { Markdown } from "../widgets/Markdown";
import type { Card as CardView, Ref } from "../wire";
import { elapsed, say } from "../words";
import { Body, hasBody } from "./CardBody";
import { useRevealedWork } from "./NestedSteps";

/** A sub-agent that ends this soon never opens, so it does not flicker. */
const AGENT_OPENS_MS = 60;
const LOADING_MS = 500;

type Props = {
  of: Ref;
  /** It is its group's only card. */
  alone?: boolean;
  /** It is a row of a sub-agent's list. While that runs, only its `last` row looks in progress. */
  step?: "last" | "earlier" | "settled";
};

export function Card({ of, alone, step }: Props): JSX.Element {
  const part = usePart(of);
  if (part?.kind !== "card") return <div class="card" data-key={of.key} data-kind="loading" />;
  // A line that says "Thought" needs no second one under it.
  if (alone && part.body.kind === "thinking" && part.body.markdown.length > 0) {
    return (
      <div class="thought" data-key={of.key}>
        <Markdown nodes={part.body.markdown} />
      </div>
    );
  }
  return <Frame id={of.key} card={part} step={step} />;
}

function useStartsOpen(card: CardView): boolean {
  const waits = card.body.kind === "agent" && card.since !== null;
  const [hasWaited, setWaited] = useState(() => Date.now() - (card.since ?? 0) > 1000);
  useEffect(() => {
    const timer = waits ? setTimeout(() => setWaited(true), AGENT_OPENS_MS) : 0;
    return () => clearTimeout(timer);
  }, [waits]);
  return card.starts_open && (hasWaited || !waits);
}

function Ticking({ since }: { since: number }): JSX.Element {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return <>{elapsed(now - since)}</>;
}

function Frame({ id, card, step }: { id: string; card: CardView; step: Props["step"] }): JSX.Element {
  const session = useSession();
  const { reading } = session;
  const { body, footer, call, state } = card;
  const own = card.tool === null ? null : session.host.draw?.(card);
  const startsOpen =
    ((useStartsOpen(card) || session.host.opensAll === true) && !step && hasBody(card)) || Boolean(own);
  const canOpen = card.input !== null || hasBody(card) || footer !== null || Boolean(own);
  const open = canOpen && (footer?.open || reading.isOpen(id, startsOpen || Boolean(footer?.status)));
  const head = step && !open ? card.row : card.head;
  const isPlain = state === "success" || state === "running";
  const shown = isPlain && step === "last" ? "running" : isPlain && step === "earlier" ? "success" : state;
  const isCode = ["terminal", "code", "file", "folder", "search"].includes(card.icon);
  const gist = open || !["plan", "question", "thinking"].includes(body.kind) ? null : card.row.subtitle;
  const work = useRevealedWork(id, card, open);
  const subtitle = body.kind === "agent" ? work : (head.subtitle ?? gist);
  const name = body.kind === "agent" && body.name !== subtitle ? body.name : null;
  const status = open && footer ? !footer.status && card.status : (footer?.outcome ?? card.status);
  const repeats = open && ["command", "cell", "script"].includes(body.kind);
  return (
    <div
      class="card"
      data-key={id}
      data-kind={body.kind}
      data-state={state}
      data-open={open}
      data-link={call && session.href({ call })}
    >
      <div class="head">
        <button
          type="button"
          class="row"
          data-stop
          aria-expanded={canOpen ? open : undefined}
          disabled={!canOpen}
          onClick={() => reading.setOpen(id, !open)}
        >
          <Mark state={shown} icon={card.icon} />
          <span class="title cut" data-shimmer={shown === "running" || shown === "streaming" || undefined}>
            {head.title}
          </span>
          {name && <span class="cut name">{name}</span>}
          {!repeats && !(step && card.counts) && (
            <span class={`subtitle cut ${isCode ? "mono" : ""}`}>{subtitle}</span>
          )}
          <span class="grow" />
          {status && <span class="status small">{status}</span>}
          <Badge counts={card.counts} />
          <span class="time small">
            {card.since === null ? card.duration : <Ticking since={card.since} />}
          </span>
        </button>
      </div>
      {open && (
        <>
          {own ?? <Body id={id} card={card} />}
          <Reason id={id} card={card} />
          <Pictures pictures={card.images} />
          {reading.isFoundIn(id) && <Unshown id={id} card={card} />}
          {!footer?.status && <Actions card={card} />}
          {footer && <Footer footer={footer} card={card} />}
        </>
      )}
    </div>
  );
}

function Reason({ id, card: { reason } }: { id: string; card: CardView }): JSX.Element | null {
  return (
    reason && (
      <div class="reason">
        <Clip id={`${id}:reason`} owner={id} height={160}>
          {() => (
            <pre>
              <Spans code={reason} />
            </pre>
          )}
        </Clip>
      </div>
    )
  );
}

/** A search can match what a card leaves out. Its whole input and output are then added. */
function Unshown({ id, card: { input, output } }: { id: string; card: CardView }): JSX.Element | null {
  const query = useSession().reading.query.value;
  const [isMissing, setMissing] = useState(false);
  useEffect(() => {
    const look = (): void => {
      const card = document.querySelector(`[data-key="${id}"]`);
      setMissing(card !== null && matchesIn(card, query).length === 0);
    };
    const timer = setTimeout(look, LOADING_MS);
    setMissing(false);
    return () => clearTimeout(timer);
  }, [query]);
  const whole = (text: Ref | null, role: string): JSX.Element | null =>
    text && (
      <pre data-role={role}>
        <Text of={text} owner={id} />
      </pre>
    );
  return isMissing ? <div class="raw-text">{[whole(input, "command"), whole(output, "output")]}</div> : null;
}

function Actions({ card: { input, output, call } }: { card: CardView }): JSX.Element | null {
  const session = useSession();
  if (call === null) return null;
  const link = session.href({ call });
  return (
    <div class="actions row small">
      {input && (
        <button type="button" onClick={() => copy(session.text(input))}>
          {say("copy-input")}
        </button>
      )}
      {output && (
        <button type="button" onClick={() => copy(session.text(output))}>
          {say("copy-output")}
        </button>
      )}
      {link && (
        <button type="button" onClick={() => copy(absolute(link))}>
          {say("copy-link")}
        </button>
      )}
    </div>
  );
}
