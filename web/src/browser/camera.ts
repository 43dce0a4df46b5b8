// Works out which area of a screenshot the replay shows, and where marks go on it.

import type { CSSProperties } from "preact";
import type { Area, Picture } from "../wire";

/** A screenshot's size in pixels. */
export type Size = { width: number; height: number };

const DEFAULT_SIZE: Size = { width: 1600, height: 960 };

// Lengths on the replay's screen are measured in widths of that screen.
const SCREEN_WIDTH = 1;
/** This must match the `aspect-ratio` of `.screen`. */
const SCREEN_HEIGHT = 9.6 / 16;

// What the camera shows around an area, and the least that it shows in all, in pixels.
// The core frames a step's place with the same numbers, in `view/browser/replay.rs`.
const CAMERA_MARGIN: Size = { width: 150, height: 110 };
const CAMERA_MIN_SIZE: Size = { width: 360, height: 240 };

export function sizeOf(frame: Picture | undefined): Size {
  if (!frame?.size) return DEFAULT_SIZE;
  const [width, height] = frame.size;
  return { width, height };
}

function centreOf(area: Area): { x: number; y: number } {
  return { x: area.x + area.width / 2, y: area.y + area.height / 2 };
}

/** Returns what the camera shows of a frame to draw the eye to `area`. */
export function viewAround(area: Area, frame: Size): Area {
  function lengthAlong(axis: keyof Size): number {
    const withMargins = area[axis] + 2 * CAMERA_MARGIN[axis];
    return Math.min(Math.max(withMargins, CAMERA_MIN_SIZE[axis]), frame[axis]);
  }
  const { x, y } = centreOf(area);
  const width = lengthAlong("width");
  const height = lengthAlong("height");
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * Returns how far to move a frame along one axis. A frame that fits on the screen is centred. A larger one
 * has `focus` brought as near to the middle as is possible without showing anything beyond its edges.
 */
function offsetAlongAxis(focus: number, frameLength: number, screenLength: number): number {
  const spare = screenLength - frameLength;
  if (spare >= 0) return spare / 2;
  const centred = screenLength / 2 - focus;
  return Math.min(0, Math.max(spare, centred));
}

/**
 * Returns the style that moves and scales a frame so that the screen shows `area`, or else the whole frame.
 * Before it is scaled, a frame is as wide as the screen.
 */
export function cameraStyle(
  { width, height }: Size,
  area: Area = { x: 0, y: 0, width, height },
): CSSProperties {
  const zoom = Math.min(width / area.width, (SCREEN_HEIGHT * width) / area.height);
  function toScreenLength(pixels: number): number {
    return (pixels / width) * zoom;
  }
  const focus = centreOf(area);
  const x = offsetAlongAxis(toScreenLength(focus.x), toScreenLength(width), SCREEN_WIDTH);
  const y = offsetAlongAxis(toScreenLength(focus.y), toScreenLength(height), SCREEN_HEIGHT);
  return {
    aspectRatio: width / height,
    transform: `translate(${x * 100}cqw, ${y * 100}cqw) scale(${zoom})`,
    "--zoom": zoom,
  };
}

/** Returns the style that puts a mark at the centre of `area` on a frame. */
export function markPosition(area: Area, size: Size): CSSProperties {
  const { x, y } = centreOf(area);
  return { left: `${(x / size.width) * 100}%`, top: `${(y / size.height) * 100}%` };
}
