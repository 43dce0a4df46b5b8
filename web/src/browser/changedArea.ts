// Finds the one area in which a screenshot differs from the one before it.

import type { Area } from "../wire";

/** Screenshots are compared at no more than this width, which bounds the work. */
const MAX_COMPARED_WIDTH = 800;
/** A smaller difference in a colour's channel is taken for the noise of compression. */
const MIN_CHANNEL_DIFFERENCE = 16;
/** Changes are gathered in square cells, of which this many fit across a screenshot. */
const CELLS_ACROSS = 80;
/** Changed cells that are no further apart than this are parts of one area, as the words of a line are. */
const MAX_CELL_DISTANCE = 3;
/** A change that covers more of the screenshot than this is a new screen, and not an area of it. */
const MAX_AREA_SHARE = 0.5;

/** Returns the area in the screenshots' pixels, or null if they differ nowhere, all over, or in several places. */
export async function findChangedArea(beforeUrl: string, afterUrl: string): Promise<Area | null> {
  const [before, after] = await Promise.all([decode(beforeUrl), decode(afterUrl)]);
  const { naturalWidth: width, naturalHeight: height } = after;
  if (before.naturalWidth !== width || before.naturalHeight !== height) return null;

  const cells = changedCells(pixelsOf(before), pixelsOf(after));
  const bounds = boundsIfConnected(cells);
  if (!bounds) return null;
  const cellSize = width / CELLS_ACROSS;
  const area = {
    x: bounds.x * cellSize,
    y: bounds.y * cellSize,
    width: bounds.width * cellSize,
    height: bounds.height * cellSize,
  };
  return area.width * area.height > MAX_AREA_SHARE * width * height ? null : area;
}

async function decode(url: string): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

function pixelsOf(image: HTMLImageElement): ImageData {
  const width = Math.min(image.naturalWidth, MAX_COMPARED_WIDTH);
  const height = Math.ceil((image.naturalHeight * width) / image.naturalWidth);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("The browser gave no canvas to compare screenshots on.");
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** Each cell is given as `row * CELLS_ACROSS + column`. */
function changedCells(before: ImageData, after: ImageData): Set<number> {
  const cellSize = after.width / CELLS_ACROSS;
  const cells = new Set<number>();
  for (let byte = 0; byte < after.data.length; byte++) {
    const difference = Math.abs((after.data[byte] ?? 0) - (before.data[byte] ?? 0));
    if (difference < MIN_CHANNEL_DIFFERENCE) continue;
    const pixel = Math.floor(byte / 4);
    const column = Math.floor((pixel % after.width) / cellSize);
    const row = Math.floor(Math.floor(pixel / after.width) / cellSize);
    cells.add(row * CELLS_ACROSS + column);
  }
  return cells;
}

/** Returns the cells' bounds, counted in cells, if each can be reached from the others. */
function boundsIfConnected(cells: Set<number>): Area | null {
  const [first] = cells;
  if (first === undefined) return null;
  let [left, top, right, bottom] = [CELLS_ACROSS, Number.POSITIVE_INFINITY, 0, 0];
  // The loop also visits the cells that are added to the set while it runs.
  const reached = new Set([first]);
  for (const cell of reached) {
    const column = cell % CELLS_ACROSS;
    const row = Math.floor(cell / CELLS_ACROSS);
    left = Math.min(left, column);
    top = Math.min(top, row);
    right = Math.max(right, column + 1);
    bottom = Math.max(bottom, row + 1);
    for (const neighbour of cellsNear(column, row)) {
      if (cells.has(neighbour)) reached.add(neighbour);
    }
  }
  if (reached.size < cells.size) return null;
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function cellsNear(column: number, row: number): number[] {
  const firstColumn = Math.max(0, column - MAX_CELL_DISTANCE);
  const lastColumn = Math.min(CELLS_ACROSS - 1, column + MAX_CELL_DISTANCE);
  const near: number[] = [];
  for (let y = row - MAX_CELL_DISTANCE; y <= row + MAX_CELL_DISTANCE; y++) {
    for (let x = firstColumn; x <= lastColumn; x++) near.push(y * CELLS_ACROSS + x);
  }
  return near;
}
