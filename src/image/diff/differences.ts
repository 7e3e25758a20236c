// The regions in which two opaque pictures of one scale differ. Pure, and it blocks its thread.
import { type Region, union } from '../geometry.ts';
import type { Pixels } from '../pixels.ts';
import { alignRows, type Stretch } from './align.ts';
import { changedPixels } from './changed.ts';
import type { Plane } from './planes.ts';
import { type Patch, patchesOf } from './regions.ts';

export interface Difference extends Patch {
  /** What is `added` is only in B, and what is `removed` only in A. In the other, its box is the line where it would be. */
  kind: 'changed' | 'added' | 'removed';
  /** `box` is in B. This is the same place in A. */
  boxInA: Region;
}

const SLIVER_ROWS = 8;

/** Largest first. Text that was drawn at another scale is set a little differently, so `isRescaled` forgives more. */
export function differences(wholeA: Pixels, wholeB: Pixels, isRescaled: boolean): Difference[] {
  const width = Math.min(wholeA.width, wholeB.width);
  const [a, b] = [leftPart(wholeA, width), leftPart(wholeB, width)];
  const found = Buffer.compare(a.data, b.data) ? inRows(a, b, isRescaled) : [];
  return [...found, ...extraColumns(wholeA, wholeB)].sort((one, other) => other.pixels - one.pixels);
}

function inRows(a: Pixels, b: Pixels, isRescaled: boolean): Difference[] {
  const stretches = alignRows(a, b);
  const paired = stretches.filter(({ kind }) => kind === 'paired');
  const gaps = stretches.flatMap((stretch) => (stretch.kind === 'paired' ? [] : gapOf(stretch, a, b)));
  const maskOf = (rows: Stretch[]): Plane => changedPixels(withRowsOf(a, rows, b), b, isRescaled);
  const isShifted = paired.some((stretch) => stretch.a !== stretch.b);
  const mask = isShifted || a.height !== b.height ? maskOf(paired) : changedPixels(a, b, isRescaled);

  const changes = patchesOf(mask).map(({ box, pixels }): Difference => {
    const from = paired.findLast((stretch) => stretch.b <= box.y) ?? { a: 0, b: 0 };
    return { kind: 'changed', box, boxInA: { ...box, y: Math.min(box.y + from.a - from.b, a.height - 1) }, pixels };
  });
  if (!isShifted || !changes.length) return [...gaps, ...changes];
  // A sidebar stays where it is while the rows beside it shift.
  const inPlace = maskOf([{ kind: 'paired', a: 0, b: 0, rows: Math.min(a.height, b.height) }]);
  const hasStayed = (box: Region): boolean =>
    box.y + box.height <= Math.min(a.height, b.height) && isClear(inPlace, box);
  const moved = changes.filter(({ box, boxInA }) => !hasStayed(box) || !hasStayed(boxInA));
  return [...gaps, ...moved.filter((change) => !gaps.some((gap) => takesIn(gap, change)))];
}

/** Where rows look alike, an added band may be placed a little off, and leave slivers beside it. It grows over them. */
function takesIn(gap: Difference, { box }: Difference): boolean {
  const whole = union(gap.box, box);
  const isSliver = gap.kind === 'added' && whole.height <= gap.box.height + Math.min(box.height, SLIVER_ROWS);
  if (isSliver) gap.box = whole;
  return isSliver;
}

function gapOf({ kind, rows, ...from }: Stretch, a: Pixels, b: Pixels): Difference {
  const { width } = b;
  const band = (y: number): Region => ({ x: 0, y, width, height: rows });
  const line = (y: number, { height }: Pixels): Region => ({ x: 0, y: Math.min(y, height - 1), width, height: 1 });
  return kind === 'added'
    ? { kind, box: band(from.b), boxInA: line(from.a, a), pixels: width * rows }
    : { kind: 'removed', box: line(from.b, b), boxInA: band(from.a), pixels: width * rows };
}

function extraColumns(a: Pixels, b: Pixels): Difference[] {
  const shared = Math.min(a.width, b.width);
  const beyond = ({ width, height }: Pixels): Region =>
    width > shared ? { x: shared, y: 0, width: width - shared, height } : { x: shared - 1, y: 0, width: 1, height };
  const [kind, wider] = b.width > a.width ? (['added', b] as const) : (['removed', a] as const);
  const pixels = (wider.width - shared) * wider.height;
  return pixels ? [{ kind, box: beyond(b), boxInA: beyond(a), pixels }] : [];
}

/** `b`, with its paired rows taken from `a`. */
function withRowsOf(a: Pixels, paired: Stretch[], b: Pixels): Pixels {
  const data = new Uint8Array(b.data);
  const stride = b.width * b.channels;
  for (const from of paired) data.set(a.data.subarray(from.a * stride, (from.a + from.rows) * stride), from.b * stride);
  return { ...b, data };
}

function leftPart(pixels: Pixels, width: number): Pixels {
  if (pixels.width === width) return pixels;
  const [from, to] = [pixels.width * pixels.channels, width * pixels.channels];
  const data = new Uint8Array(to * pixels.height);
  for (let y = 0; y < pixels.height; y++) data.set(pixels.data.subarray(y * from, y * from + to), y * to);
  return { ...pixels, width, data };
}

function isClear({ data, width: stride }: Plane, { x, y, width, height }: Region): boolean {
  const rowAt = (row: number): Uint8Array => data.subarray(row * stride + x, row * stride + x + width);
  return Array.from({ length: height }).every((_, i) => !rowAt(y + i).includes(1));
}
