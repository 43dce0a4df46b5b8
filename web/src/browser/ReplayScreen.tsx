// A browser card's screenshots: the poster of a closed card, and the screen that replays the steps of an open one.

import type { JSX } from "preact";
import { usePart } from "../session/context";
import { Icon } from "../widgets/Icon";
import type { Area, BrowserCard, Picture } from "../wire";
import { translate } from "../words";
import { cameraStyle, markPosition, sizeOf, viewAround } from "./camera";
import { useChangedArea } from "./useChangedArea";
import type { Player } from "./usePlayer";

/** On the poster, each dot is this much fainter than the dot of the next action. */
const DOT_OPACITY_STEP = 0.3;

/** The `shown` frame fades in over the one `under` it. A `ready` frame is invisible, and is loaded to be shown next. */
type FrameLayer = "shown" | "under" | "ready";

function Frame({ frame, layer }: { frame: Picture; layer: FrameLayer }): JSX.Element {
  const part = usePart(frame.data);
  if (part?.kind !== "image") return <span data-frame={layer} />;
  return (
    <img src={part.url} alt={layer === "shown" ? frame.label : ""} data-frame={layer} draggable={false} />
  );
}

/** The last screenshot, with a dot where each of the last actions took place. */
export function Poster({ browser, onPlay }: { browser: BrowserCard; onPlay: () => void }): JSX.Element {
  const { frames, dots } = browser;
  const lastFrame = frames.at(-1);
  const size = sizeOf(lastFrame);
  return (
    <button type="button" class="screen poster" aria-label={translate("play")} onClick={onPlay}>
      <div class="stage" style={cameraStyle(size)}>
        {lastFrame && <Frame frame={lastFrame} layer="shown" />}
        {dots.map((dot, index) => {
          const laterDots = dots.length - 1 - index;
          const opacity = 1 - DOT_OPACITY_STEP * laterDots;
          return <i class="action-dot" style={{ ...markPosition(dot, size), opacity }} />;
        })}
      </div>
      <span class="start">
        <Icon name="play" />
      </span>
    </button>
  );
}

/** What the screen shows at one moment of a replay. Frames are given by their indexes. */
type Scene = {
  shownFrame: number;
  underFrame?: number;
  readyFrame?: number;
  /** Where the step acted. The pointer is drawn there. */
  actionArea?: Area;
  /** The area that the camera zooms in on. */
  cameraArea?: Area;
};

function sceneOf({ frames, takes }: BrowserCard, { phase, stepIndex, isPlaying }: Player): Scene {
  const take = stepIndex === null ? undefined : takes[stepIndex];
  if (!take) return { shownFrame: phase === "start" ? 0 : frames.length - 1 };

  const [actionArea, cameraArea] = take.place ?? [];
  // A user who has paused on a step sees where it acted, even if the step then left that web page.
  const holdsFrameBefore = !isPlaying && take.place !== null && !take.stays;
  if (phase !== "dwell" || holdsFrameBefore) {
    return { shownFrame: take.before, readyFrame: take.after, actionArea, cameraArea };
  }
  if (take.stays) {
    const pointerArea = take.drag_end ?? actionArea;
    return { shownFrame: take.after, underFrame: take.before, actionArea: pointerArea, cameraArea };
  }
  return { shownFrame: take.after, underFrame: take.before };
}

function layerOf(frameIndex: number, scene: Scene): FrameLayer | null {
  if (frameIndex === scene.shownFrame) return "shown";
  if (frameIndex === scene.underFrame) return "under";
  if (frameIndex === scene.readyFrame) return "ready";
  return null;
}

type ReplayProps = { browser: BrowserCard; player: Player };

export function ReplayScreen({ browser, player }: ReplayProps): JSX.Element {
  const scene = sceneOf(browser, player);
  const size = sizeOf(browser.frames[scene.shownFrame]);
  const changedArea = useChangedArea(browser, player.stepIndex);
  // The next step's frames are compared ahead, so that the camera sets off as that step starts.
  useChangedArea(browser, player.isPlaying ? (player.stepIndex ?? -1) + 1 : null);
  const cameraArea = changedArea ? viewAround(changedArea, size) : scene.cameraArea;
  return (
    <>
      <div class="screen" data-phase={player.phase}>
        <div class="stage" style={cameraStyle(size, cameraArea)}>
          {browser.frames.map((frame, index) => {
            const layer = layerOf(index, scene);
            return layer && <Frame key={index} frame={frame} layer={layer} />;
          })}
          {scene.actionArea && (
            <span class="pointer" style={markPosition(scene.actionArea, size)}>
              {player.phase === "ripple" && <i class="ripple" />}
              <Icon name="pointer" />
            </span>
          )}
        </div>
      </div>
      <ReplayControls browser={browser} player={player} />
    </>
  );
}

/** Returns the current step's number, counting from 1. It is 0 before the first step. */
function currentStepNumber({ stepIndex, phase }: Player, stepCount: number): number {
  if (stepIndex !== null) return stepIndex + 1;
  return phase === "start" ? 0 : stepCount;
}

function ReplayControls({ browser, player }: ReplayProps): JSX.Element {
  const { steps } = browser;
  const words = player.stepIndex === null ? undefined : steps[player.stepIndex]?.said;
  const action = player.isPlaying ? "pause" : "play";
  return (
    <div class="row controls">
      <button
        type="button"
        class="icon-button"
        aria-label={translate(action)}
        onClick={player.isPlaying ? player.pause : player.play}
      >
        <Icon name={action} />
      </button>
      {words && <span class="chip">{words.verb}</span>}
      <span class="cut grow">{[words?.target ?? words?.value, words?.ending].join(" ").trim()}</span>
      <span class="dim position">
        {currentStepNumber(player, steps.length)}/{steps.length}
      </span>
    </div>
  );
}
