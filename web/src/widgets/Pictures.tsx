import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { usePart, useSession } from "../session/context";
import type { Picture } from "../wire";

/** The images of a prompt or a call. A click on one enlarges it. */
export function Pictures({ pictures }: { pictures: Picture[] }): JSX.Element | null {
  if (pictures.length === 0) return null;
  return (
    <div class="pictures">
      {pictures.map((picture) => (
        <Thumbnail key={picture.data.key} picture={picture} />
      ))}
    </div>
  );
}

/** The picture's label stands in for it while it loads, and if it cannot be shown. */
function Thumbnail({ picture }: { picture: Picture }): JSX.Element {
  const { label, size, data } = picture;
  const { view } = useSession();
  const part = usePart(data);
  const [isBroken, setIsBroken] = useState(false);
  const isEnlarged = view.isOpen(data.key, false);
  if (part?.kind !== "image" || isBroken) return <span class="dim mono">{label}</span>;
  return (
    <button type="button" aria-expanded={isEnlarged} onClick={() => view.setOpen(data.key, !isEnlarged)}>
      <img
        src={part.url}
        alt={label}
        width={size?.[0]}
        height={size?.[1]}
        onError={() => setIsBroken(true)}
      />
    </button>
  );
}
