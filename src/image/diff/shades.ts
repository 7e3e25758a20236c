// Flat areas whose colour has changed. The eye notices a far smaller step there than noise makes beside an edge.
import type { Pixels } from '../pixels.ts';
import type { Plane } from './planes.ts';

const TILE = 8;
/** Compression smears a colour over a block of this size, but keeps that block's mean. */
const MACROBLOCK = 16;
/** A tile's levels may vary by this much, and it is still flat. */
const FLAT = 3;
/** In CIE94 units, about the least that shows side by side: white against #f8f8f8. */
const VISIBLE = 2.3;
/** Coarse compression may put a block off by less than this, so a fainter step must fill a square of tiles. */
const PLAIN = 6;
const FAINT_TILES = 3;
/** The least share of a tile's change that its macroblock's mean must show. A lone tile gives a quarter. */
const MIN_MEAN_SHARE = 0.24;

type Colour = [number, number, number];

/** Sets `mask` to 1 on each tile that is flat in both pictures, and visibly of another colour. */
export function markShades(a: Pixels, b: Pixels, mask: Plane): void {
  const [columns, rows] = [Math.floor(b.width / TILE), Math.floor(b.height / TILE)];
  const steps = new Float32Array(columns * rows);
  for (let i = 0; i < steps.length; i++) steps[i] = stepAt(a, b, (i % columns) * TILE, Math.floor(i / columns) * TILE);
  const mark = (tile: number): void => {
    const corner = Math.floor(tile / columns) * TILE * b.width + (tile % columns) * TILE;
    for (let row = 0; row < TILE; row++) mask.data.fill(1, corner + row * b.width, corner + row * b.width + TILE);
  };
  const square = Array.from(
    { length: FAINT_TILES ** 2 },
    (_, i) => Math.floor(i / FAINT_TILES) * columns + (i % FAINT_TILES),
  );
  steps.forEach((step, tile) => {
    if (step >= PLAIN) mark(tile);
    if (!step || tile % columns > columns - FAINT_TILES || !square.every((offset) => steps[tile + offset])) return;
    for (const offset of square) if ((steps[tile + offset] ?? 0) < PLAIN) mark(tile + offset);
  });
}

/** How far the tile's colour has moved; 0 unless that is visible, and the tile is flat. */
function stepAt(a: Pixels, b: Pixels, x: number, y: number): number {
  const [atA, atB] = [(y * a.width + x) * a.channels, (y * b.width + x) * b.channels];
  const levelsOf = (channel: number): number => Math.abs((a.data[atA + channel] ?? 0) - (b.data[atB + channel] ?? 0));
  if (Math.max(levelsOf(0), levelsOf(1), levelsOf(2)) <= FLAT || !isFlat(a, x, y) || !isFlat(b, x, y)) return 0;
  const [before, after] = [meanOf(a, x, y, TILE), meanOf(b, x, y, TILE)];
  const size = distance(before, after);
  if (size < VISIBLE) return 0;

  const [left, top] = [x - (x % MACROBLOCK), y - (y % MACROBLOCK)];
  const step = minus(after, before);
  const meanStep = minus(meanOf(b, left, top, MACROBLOCK), meanOf(a, left, top, MACROBLOCK));
  return dot(meanStep, step) >= MIN_MEAN_SHARE * dot(step, step) ? size : 0;
}

function isFlat({ data, width, channels }: Pixels, x: number, y: number): boolean {
  const first = (y * width + x) * channels;
  for (let row = 0; row < TILE; row++) {
    for (let i = 0, start = first + row * width * channels; i < TILE * channels; i++) {
      if (Math.abs((data[start + i] ?? 0) - (data[first + (i % channels)] ?? 0)) > FLAT) return false;
    }
  }
  return true;
}

function meanOf({ data, width, height, channels }: Pixels, x: number, y: number, edge: number): Colour {
  const [right, bottom] = [Math.min(width, x + edge), Math.min(height, y + edge)];
  let [red, green, blue] = [0, 0, 0];
  for (let row = y; row < bottom; row++) {
    for (let at = (row * width + x) * channels; at < (row * width + right) * channels; at += channels) {
      red += data[at] ?? 0;
      green += data[at + 1] ?? 0;
      blue += data[at + 2] ?? 0;
    }
  }
  const area = (right - x) * (bottom - y);
  return [red / area, green / area, blue / area];
}

function minus(a: Colour, b: Colour): Colour {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

function dot(a: Colour, b: Colour): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** CIE94, which discounts the differences between saturated colours as the eye does. */
function distance(one: Colour, other: Colour): number {
  const [p, q] = [labOf(one), labOf(other)];
  const [lightness, da, db] = minus(p, q);
  const [chromaP, chromaQ] = [Math.hypot(p[1], p[2]), Math.hypot(q[1], q[2])];
  const chroma = (chromaP + chromaQ) / 2;
  const hue = Math.sqrt(Math.max(0, da * da + db * db - (chromaP - chromaQ) ** 2));
  return Math.hypot(lightness, (chromaP - chromaQ) / (1 + 0.045 * chroma), hue / (1 + 0.015 * chroma));
}

/** From sRGB, under D65. */
function labOf([red, green, blue]: Colour): Colour {
  const linear = (level: number): number => (level > 10.31 ? ((level / 255 + 0.055) / 1.055) ** 2.4 : level / 3294.6);
  const rgb: Colour = [linear(red), linear(green), linear(blue)];
  const curve = (value: number): number => (value > 0.008856 ? Math.cbrt(value) : 7.787 * value + 16 / 116);
  const x = curve(dot(rgb, [0.4339, 0.3762, 0.1899]));
  const y = curve(dot(rgb, [0.2126, 0.7152, 0.0722]));
  const z = curve(dot(rgb, [0.0177, 0.1095, 0.8728]));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}
