import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePart, useSession } from "../session/Session";
import type { Code, Picture, Ref } from "../wire";
import { say } from "../words";

/** Text in the classes that Rust gave it. */
export function Spans({ code: { text, spans } }: { code: Code }): JSX.Element {
  const pieces: ComponentChild[] = [];
  let at = 0;
  for (const [length, names] of spans) {
    const piece = text.slice(at, at + length);
    pieces.push(names ? <span class={names.replace(/\S+/g, "s-$&")}>{piece}</span> : piece);
    at += length;
  }
  return <>{[...pieces, text.slice(at)]}</>;
}

type ClipProps = {
  /** Names this clip, and `owner` the card or entry that it is in. */
  id: string;
  owner: string;
  height: number;
  /** The end is kept in view, as for a command that failed. */
  tail?: boolean;
  /** It is known to hold more than it has been given to draw. */
  partial?: boolean;
  labels?: [string, string];
  children: (whole: boolean) => ComponentChild;
};

/** Cuts its content to a height, and offers the rest if there is any. */
export function Clip({ id, owner, height, tail, partial, labels, children }: ClipProps): JSX.Element {
  const { reading } = useSession();
  const whole = reading.isOpen(`all:${id}`, reading.isFoundIn(owner));
  const content = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    // A button in place of a line or two would save nothing.
    const measure = (): void => setOverflows((content.current?.offsetHeight ?? 0) > height + 40);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (content.current) observer.observe(content.current);
    measure();
    return () => observer.disconnect();
  }, [height]);
  const [more, less] = labels ?? [say("show-more"), say("hide")];
  const isCut = overflows && !whole;
  return (
    <>
      <div
        class="clip"
        data-cut={isCut ? (tail ? "start" : "end") : undefined}
        style={{ maxHeight: whole ? "none" : `${isCut ? height : height + 40}px` }}
      >
        <div ref={content}>{children(whole)}</div>
      </div>
      {(overflows || partial) && (
        <button
          type="button"
          class="more"
          aria-expanded={whole}
          onClick={() => reading.setOpen(`all:${id}`, !whole)}
        >
          {whole ? less : more}
        </button>
      )}
    </>
  );
}

/** A call's input or output, a stretch at a time. A search that led to `owner` goes on to its match. */
export function Text({ of, owner }: { of: Ref; owner: string }): JSX.Element | null {
  const { reading } = useSession();
  const part = usePart(of);
  if (part?.kind !== "text") return null;
  const { code, more } = part;
  const seeks =
    reading.isFoundIn(owner) && !code.text.toLowerCase().includes(reading.query.value.toLowerCase());
  return (
    <>
      <Spans code={code} />
      {more &&
        (reading.isOpen(more.key, seeks) ? (
          <Text of={more} owner={owner} />
        ) : (
          <button type="button" class="more" onClick={() => reading.setOpen(more.key, true)}>
            {say("load-more")}
          </button>
        ))}
    </>
  );
}

export function Pictures({ pictures }: { pictures: Picture[] }): JSX.Element | null {
  if (pictures.length === 0) return null;
  return (
    <div class="pictures">
      {pictures.map((picture) => (
        <Bitmap key={picture.data.key} picture={picture} />
      ))}
    </div>
  );
}

function Bitmap({ picture: { label, size, data } }: { picture: Picture }): JSX.Element {
  const { reading } = useSession();
  const part = usePart(data);
  const [isBroken, setBroken] = useState(false);
  const large = reading.isOpen(data.key, false);
  if (part?.kind !== "image" || isBroken) return <span class="dim mono">{label}</span>;
  return (
    <button type="button" aria-expanded={large} onClick={() => reading.setOpen(data.key, !large)}>
      <img src={part.url} alt={label} width={size?.[0]} height={size?.[1]} onError={() => setBroken(true)} />
    </button>
  );
}
