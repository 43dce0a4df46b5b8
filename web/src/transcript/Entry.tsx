// One entry of a transcript: a prompt, a reply, a group of calls, a browser card, changed files, a review
// or a notice.

import type { ComponentChild, JSX } from "preact";
import { BrowserCard } from "../browser/BrowserCard";
import { Card } from "../cards/Card";
import { type NestedComponents, NestedComponentsContext } from "../cards/nesting";
import { TurnReview } from "../review/TurnReview";
import { usePart, useSession } from "../session/context";
import { ChangeCounts } from "../widgets/ChangeCounts";
import { ChangedFiles } from "../widgets/ChangedFiles";
import { Clip } from "../widgets/Clip";
import { HighlightedCode } from "../widgets/Code";
import { CopyButton } from "../widgets/CopyButton";
import { absoluteUrl } from "../widgets/clipboard";
import { FoldButton } from "../widgets/FoldButton";
import { Icon } from "../widgets/Icon";
import { LazyList } from "../widgets/LazyList";
import { Markdown } from "../widgets/Markdown";
import { Pictures } from "../widgets/Pictures";
import { SummaryLine } from "../widgets/SummaryLine";
import type { Part, Ref } from "../wire";
import { translate } from "../words";

const PROMPT_CLIP_HEIGHT_PX = 220;
const NOTICE_CLIP_HEIGHT_PX = 120;

const NESTED_COMPONENTS: NestedComponents = { Card, Entry };

type Props = {
  partRef: Ref;
  /** If the entry is the first of a turn, this is that turn's number. */
  turnNumber?: number;
};

export function Entry({ partRef, turnNumber }: Props): JSX.Element {
  const session = useSession();
  const part = usePart(partRef);
  const turnHref = turnNumber ? session.hrefOf({ turn: String(turnNumber) }) : undefined;
  return (
    <div class="entry" data-key={partRef.key} data-kind={part?.kind ?? "loading"} data-link={turnHref}>
      <NestedComponentsContext.Provider value={NESTED_COMPONENTS}>
        {part && renderContent(partRef.key, part, turnHref)}
      </NestedComponentsContext.Provider>
    </div>
  );
}

function renderContent(id: string, part: Part, turnHref: string | undefined): ComponentChild {
  switch (part.kind) {
    case "prompt":
      return <Prompt id={id} part={part} turnHref={turnHref} />;
    case "reply":
      return (
        <div class="reply has-copy-button" data-stop tabIndex={-1}>
          <Markdown nodes={part.markdown} />
          <CopyButton text={part.text} />
        </div>
      );
    case "group":
      return <Group id={id} part={part} />;
    // "page" is the released name for a browser card.
    case "page":
      return <BrowserCard id={id} browser={part} />;
    case "files":
      return <Files id={id} part={part} />;
    case "review":
      return <TurnReview id={id} review={part} />;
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

/** The props of a component that draws one kind of part. `id` is the part's key. */
type PartProps<Kind extends Part["kind"]> = { id: string; part: Extract<Part, { kind: Kind }> };

function Prompt({ id, part, turnHref }: PartProps<"prompt"> & { turnHref?: string }): JSX.Element {
  return (
    <div class="prompt has-copy-button">
      {turnHref && <CopyButton icon="link" label={translate("copy-link")} text={absoluteUrl(turnHref)} />}
      <CopyButton text={part.text} />
      <div class="bubble" data-stop tabIndex={-1}>
        <Clip id={id} ownerKey={id} height={PROMPT_CLIP_HEIGHT_PX}>
          {part.text}
        </Clip>
        <Pictures pictures={part.images} />
      </div>
    </div>
  );
}

function Group({ id, part }: PartProps<"group">): JSX.Element {
  const isOpen = useSession().view.isGroupOpen(id);
  if (part.cards.length === 0) {
    return (
      <div class="row fold">
        <SummaryLine line={part.line} />
      </div>
    );
  }
  // The cards that wait for the user stay in view while the group is closed.
  const shownCards = isOpen ? part.cards : part.asks;
  return (
    <>
      <FoldButton id={id} isOpen={isOpen}>
        <SummaryLine line={part.line} />
      </FoldButton>
      {shownCards.length > 0 && (
        <div class="calls">
          <LazyList items={shownCards} keyOf={(card) => card.key}>
            {(card) => <Card key={card.key} partRef={card} showsThinkingBare={part.cards.length === 1} />}
          </LazyList>
        </div>
      )}
    </>
  );
}

function Files({ id, part }: PartProps<"files">): JSX.Element {
  const isOpen = useSession().view.isOpen(id, false);
  return (
    <>
      <FoldButton id={id} isOpen={isOpen}>
        <Icon name="diff" />
        <span class="cut">{part.label}</span>
        <ChangeCounts counts={part.counts} />
      </FoldButton>
      {isOpen && (
        <div class="calls">
          <ChangedFiles id={id} files={part.files} startsOpen={part.files.length === 1} />
        </div>
      )}
    </>
  );
}

function Notice({ id, part }: PartProps<"notice">): JSX.Element {
  const { about, detail, entries } = part;
  const startsOpen = about === "shell" || about === "message";
  const isOpen = useSession().view.isOpen(id, startsOpen);
  const canOpen = detail !== null || entries.length > 0;
  const label = (
    <>
      <span class="words">{part.text}</span>
      {part.failure_note && <span class="red">· {part.failure_note}</span>}
    </>
  );
  return (
    <div class="notice" data-about={about}>
      {canOpen ? (
        <FoldButton id={id} isOpen={isOpen}>
          {label}
        </FoldButton>
      ) : (
        <div class="row fold" data-stop tabIndex={-1}>
          {label}
        </div>
      )}
      {isOpen && detail && (
        <div class="card" data-open>
          <Clip id={id} ownerKey={id} height={NOTICE_CLIP_HEIGHT_PX} keepsEnd={about === "shell"}>
            <pre>
              <HighlightedCode code={detail} />
            </pre>
          </Clip>
        </div>
      )}
      {isOpen && entries.length > 0 && (
        <div class="calls history">
          <LazyList items={entries} keyOf={(entry) => entry.key}>
            {(entry) => <Entry key={entry.key} partRef={entry} />}
          </LazyList>
        </div>
      )}
    </div>
  );
}
