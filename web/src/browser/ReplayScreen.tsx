// A page session's screenshots: the poster, and the screen that replays its steps.

import type { ComponentChild, JSX } from "preact";
import { usePart } from "../session/Session";
import { Icon } from "../widgets/Icon";
import type { Area, BrowserCard, Picture } from "../wire";
import { say } from "../words";
import type { Player } from "./usePlayer";

/** The screen's height, in its widths. */
const HEIGHT = 9.6 / 16;
type Size = [number, number];

const sizeOf = (frame?: Picture): Size => frame?.size ?? [1600, 960];

/** Moves and scales a frame, which is as wide as the screen, so that the screen shows `view`. */
function camera(
  [width, height]: Size,
  view: Area = { x: 0, y: 0, width, height },
): Record<string, string | number> {
  const zoom = Math.min(width / view.width, (HEIGHT * width) / view.height);
  const shift = (centre: number, whole: number, room: number): number => {
    const spare = room - (whole / width) * zoom;
    return spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, room / 2 - (centre / width) * zoom));
  };
  const [x, y] = [shift(view.x + view.width / 2, width, 1), shift(view.y + view.height / 2, height, HEIGHT)];
  return {
    aspectRatio: width / height,
    transform: `translate(${x * 100}cqw, ${y * 100}cqw) scale(${zoom})`,
    "--zoom": zoom,
  };
}

function centre(area: Area, [width, height]: Size): Record<string, string> {
  return {
    left: `${((area.x + area.width / 2) / width) * 100}%`,
    top: `${((area.y + area.height / 2) / height) * 100}%`,
  };
}

function Frame({ frame, state }: { frame: Picture; state: "shown" | "under" | "ready" }): JSX.Element {
  const part = usePart(frame.data);
  return part?.kind === "image" ? (
    <img src={part.url} alt={state === "shown" ? frame.label : ""} data-frame={state} draggable={false} />
  ) : (
    <span data-frame={state} />
  );
}

function Stage({ size, view, children }: { size: Size; view?: Area; children: ComponentChild }): JSX.Element {
  return (
    <div class="stage" style={camera(size, view)}>
      {children}
    </div>
  );
}

export function Poster({
  page: { frames, dots },
  onPlay,
}: {
  page: BrowserCard;
  onPlay: () => void;
}): JSX.Element {
  const last = frames.at(-1);
  const size = sizeOf(last);
  return (
    <button type="button" class="screen poster" aria-label={say("play")} onClick={onPlay}>
      <Stage size={size}>
        {last && <Frame frame={last} state="shown" />}
        {dots.map((dot, index) => (
          <i
            class="action-dot"
            style={{ ...centre(dot, size), opacity: 1 - 0.3 * (dots.length - 1 - index) }}
          />
        ))}
      </Stage>
      <span class="start">
        <Icon name="play" />
      </span>
    </button>
  );
}

export function Screen({
  page: { frames, takes, steps },
  player,
}: {
  page: BrowserCard;
  player: Player;
}): JSX.Element {
  const { phase, step, isPlaying } = player;
  const take = step === null ? undefined : takes[step];
  const said = step === null ? undefined : steps[step]?.said;
  // A reader who has stopped on a step sees where it acted, even if that page is then left.
  const shows = phase === "dwell" && (isPlaying || !take?.place || take.stays) ? "after" : "before";
  const shown = take?.[shows] ?? (phase === "start" ? 0 : frames.length - 1);
  const place = take && (shows === "before" || take.stays) ? take.place : null;
  const size = sizeOf(frames[shown]);
  const under = shows === "after" ? take?.before : undefined;
  const drawn = new Set([under, shown, take?.after].filter((index) => index !== undefined));
  return (
    <>
      <div class="screen" data-phase={phase}>
        <Stage size={size} view={place?.[1]}>
          {frames.map(
            (frame, index) =>
              drawn.has(index) && (
                <Frame
                  key={index}
                  frame={frame}
                  state={index === shown ? "shown" : index === under ? "under" : "ready"}
                />
              ),
          )}
          {place && (
            <span class="pointer" style={centre(place[0], size)}>
              {phase === "ripple" && <i class="ripple" />}
              <Icon name="pointer" />
            </span>
          )}
        </Stage>
      </div>
      <div class="row controls">
        <button
          type="button"
          class="icon-button"
          aria-label={say(isPlaying ? "pause" : "play")}
          onClick={isPlaying ? player.pause : player.play}
        >
          <Icon name={isPlaying ? "pause" : "play"} />
        </button>
        {said && <span class="chip">{said.verb}</span>}
        <span class="cut grow">{said?.target ?? said?.value}</span>
        <span class="dim position">
          {step === null ? (phase === "start" ? 0 : steps.length) : step + 1}/{steps.length}
        </span>
      </div>
    </>
  );
}
