// Pairs the rows of two pictures, as a text diff pairs lines, so that what was only pushed down is no difference.
import type { Pixels } from '../pixels.ts';
import { brightnessAt, type Plane } from './planes.ts';

/** `rows` rows, from row `a` of one picture and row `b` of the other. */
export interface Stretch {
  kind: 'paired' | 'added' | 'removed';
  a: number;
  b: number;
  rows: number;
}

/** A row is compared by the mean brightness of stretches this wide. */
const SEGMENT = 16;
/** How many levels compression may shift such a mean. */
const SLACK = 3;
/** A band of this many rows is enough to tell where it was before. */
const PROBE_ROWS = 32;
const MAX_SEARCHES = 24;
/** A shift has to explain more than about one word of text. */
const SHIFT_COST = 1500;
/** Up to this height, what has moved with only space around it is marked itself. */
const MAX_MOVED_ROWS = 200;

/** The pictures have one width. Space that only makes up for an earlier shift is left out. */
export function alignRows(pixelsA: Pixels, pixelsB: Pixels): Stretch[] {
  const a = signaturesOf(pixelsA);
  const b = signaturesOf(pixelsB, { pixels: pixelsA, signatures: a });
  fadeFixedColumns(a, b);
  const isSpace = ({ kind, rows, ...from }: Stretch): boolean =>
    kind === 'added' ? isEven(b, from.b, rows) : isEven(a, from.a, rows);
  const stretches = withoutSmallMoves(cheapestPath(a, b, likelyShifts(a, b)), isSpace);
  return stretches.filter((stretch, i) => {
    const opposite = { paired: undefined, added: 'removed', removed: 'added' }[stretch.kind];
    return !(stretches.slice(0, i).some(({ kind }) => kind === opposite) && isSpace(stretch));
  });
}

/** Most rows of a screen repeat the one above, or that of the `other` picture, and take its signature. */
function signaturesOf(pixels: Pixels, other?: { pixels: Pixels; signatures: Plane }): Plane {
  const { width, height, channels } = pixels;
  const columns = Math.ceil(width / SEGMENT);
  const means = new Uint8Array(columns * height);
  const rowOf = ({ data }: Pixels, y: number): Uint8Array =>
    data.subarray(y * width * channels, (y + 1) * width * channels);
  if (other) means.set(other.signatures.data.subarray(0, means.length));
  for (let y = 0; y < height; y++) {
    const row = rowOf(pixels, y);
    if (other && !Buffer.compare(row, rowOf(other.pixels, y))) continue;
    if (y && !Buffer.compare(row, rowOf(pixels, y - 1))) means.copyWithin(y * columns, (y - 1) * columns, y * columns);
    else signRow(row, channels, means.subarray(y * columns));
  }
  return { width: columns, height, data: means };
}

function signRow(row: Uint8Array, channels: number, means: Uint8Array): void {
  for (let start = 0, to = 0; start < row.length; start += SEGMENT * channels) {
    const end = Math.min(row.length, start + SEGMENT * channels);
    let sum = 0;
    for (let at = start; at < end; at += channels) sum += brightnessAt(row, at);
    means[to++] = (sum * channels) / (end - start);
  }
}

/** A sidebar that stayed in place must not hold back the rows beside it. */
function fadeFixedColumns(a: Plane, b: Plane): void {
  const rows = Math.min(a.height, b.height) - 1;
  const [change, detail] = [columnDistances(a, 1, b, 1, rows), columnDistances(b, 0, b, 1, rows)];
  const bits = change.map((sum, x) => (sum > (detail[x] ?? 0) / 2 ? 0 : 2));
  for (const { data, width } of [a, b]) {
    for (let at = 0; at < data.length; at++) data[at] = (data[at] ?? 0) >> (bits[at % width] ?? 0);
  }
}

/** `distance`, for each column by itself. */
function columnDistances(a: Plane, rowA: number, b: Plane, rowB: number, rows: number): Uint32Array {
  const { width } = a;
  const sums = new Uint32Array(width);
  for (let row = 0; row < rows; row++) {
    const one = a.data.subarray((rowA + row) * width, (rowA + row + 1) * width);
    const other = b.data.subarray((rowB + row) * width, (rowB + row + 1) * width);
    if (!Buffer.compare(one, other)) continue;
    for (let x = 0; x < width; x++) {
      const step = Math.abs((one[x] ?? 0) - (other[x] ?? 0));
      if (step > SLACK) sums[x] = (sums[x] ?? 0) + step - SLACK;
    }
  }
  return sums;
}

/** Between `rows` rows of each. It stops counting at `enough`. */
function distance(a: Plane, rowA: number, b: Plane, rowB: number, rows = 1, enough = Number.POSITIVE_INFINITY): number {
  let sum = 0;
  for (let i = rowA * a.width, j = rowB * a.width, end = i + rows * a.width; i < end && sum < enough; i++, j++) {
    const step = Math.abs((a.data[i] ?? 0) - (b.data[j] ?? 0));
    if (step > SLACK) sum += step - SLACK;
  }
  return sum;
}

/** Whether the rows are all like the one before or after them. */
function isEven(rows: Plane, from: number, count: number): boolean {
  const isLike = (model: number): boolean =>
    Array.from({ length: count }).every((_, i) => distance(rows, from + i, rows, model) <= 4 * SLACK);
  return (from > 0 && isLike(from - 1)) || (from + count < rows.height && isLike(from + count));
}

/** How far down the bands of `b` lie from where they were in `a`, from the largest shift to the smallest. */
function likelyShifts(a: Plane, b: Plane): number[] {
  const shifts = new Set([0, b.height - a.height]);
  const cost = (top: number, shift: number, enough?: number): number =>
    top < shift || top - shift + PROBE_ROWS > a.height
      ? Number.POSITIVE_INFINITY
      : distance(a, top - shift, b, top, PROBE_ROWS, enough);
  const leastCost = (top: number): number => Math.min(...[...shifts].map((shift) => cost(top, shift)));
  let unexplained = Array.from({ length: Math.floor(b.height / PROBE_ROWS) }, (_, i) => i * PROBE_ROWS).filter(
    (top) => distance(b, top, b, top + 1, PROBE_ROWS - 1) > SHIFT_COST / 4,
  );
  for (let search = 0; search < MAX_SEARCHES; search++) {
    unexplained = unexplained.filter((top) => leastCost(top) > SHIFT_COST / 4);
    // Steps of the golden ratio spread the searches over the page.
    const [top] = unexplained.splice(Math.floor(((search * 0.618) % 1) * unexplained.length), 1);
    if (top === undefined) break;
    let best = { shift: 0, cost: leastCost(top) / 2 };
    for (let step = 1; step < 2 * Math.max(a.height, b.height) && best.cost; step++) {
      const shift = step % 2 ? (step + 1) / 2 : -step / 2;
      const found = cost(top, shift, best.cost);
      if (found < best.cost) best = { shift, cost: found };
    }
    shifts.add(best.shift);
  }
  return [...shifts].sort((one, other) => other - one);
}

/** Entry `n` is how much the first `n` rows differ from the ground. Skipping a row costs that much. */
function inkBefore(rows: Plane, ground: Plane): Float64Array {
  const sums = new Float64Array(rows.height + 1);
  for (let y = 0; y < rows.height; y++) sums[y + 1] = (sums[y] ?? 0) + distance(rows, y, ground, 0);
  return sums;
}

/** The median of each column. */
function groundOf({ data, width, height }: Plane): Plane {
  const median = (_: number, x: number): number =>
    new Uint8Array(height).map((_, y) => data[y * width + x] ?? 0).sort()[height >> 1] ?? 0;
  return { width, height: 1, data: new Uint8Array(width).map(median) };
}

/** An edit distance that keeps to `shifts`. A state is a count of `b`'s rows and a shift. */
function cheapestPath(a: Plane, b: Plane, shifts: number[]): Stretch[] {
  if (shifts.length === 1) return [{ kind: 'paired', a: 0, b: 0, rows: b.height }];
  const ground = groundOf(b);
  const [inkA, inkB] = [inkBefore(a, ground), inkBefore(b, ground)];
  const skipping = (ink: Float64Array, end: number, rows: number): number =>
    SHIFT_COST + (ink[end] ?? 0) - (ink[end - rows] ?? 0);
  const stateOf = (y: number, index: number): number => y * shifts.length + index;
  const costs = new Float64Array(stateOf(b.height + 1, 0)).fill(Number.POSITIVE_INFINITY);
  const previous = new Int32Array(costs.length);
  const start = stateOf(0, shifts.indexOf(0));
  costs[start] = 0;
  const offer = (to: number, from: number, cost: number): void => {
    const total = (costs[from] ?? Number.POSITIVE_INFINITY) + cost;
    if (total >= (costs[to] ?? 0)) return;
    costs[to] = total;
    previous[to] = from;
  };
  for (let y = 0; y <= b.height; y++) {
    shifts.forEach((shift, index) => {
      const [state, rowA] = [stateOf(y, index), y - shift];
      if (rowA < 0 || rowA > a.height) return;
      if (y && rowA) offer(state, stateOf(y - 1, index), distance(a, rowA - 1, b, y - 1));
      shifts.forEach((earlier, from) => {
        const rows = Math.abs(shift - earlier);
        if (earlier < shift) offer(state, stateOf(y - rows, from), skipping(inkB, y, rows));
        if (earlier > shift) offer(state, stateOf(y, from), skipping(inkA, rowA, rows));
      });
    });
  }

  const placeOf = (state: number): { a: number; b: number } => {
    const y = Math.floor(state / shifts.length);
    return { a: y - (shifts[state % shifts.length] ?? 0), b: y };
  };
  const path: Stretch[] = [];
  for (let state = stateOf(b.height, shifts.indexOf(b.height - a.height)); state !== start; ) {
    const to = placeOf(state);
    state = previous[state] ?? start;
    const from = placeOf(state);
    const kind = from.a === to.a ? 'added' : from.b === to.b ? 'removed' : 'paired';
    const later = path[0]?.kind === kind ? path.shift() : undefined;
    path.unshift({ kind, ...from, rows: Math.max(to.a - from.a, to.b - from.b) + (later?.rows ?? 0) });
  }
  return path;
}

/** A button that moved down is that button, and not two bands of space across the page. */
function withoutSmallMoves(path: Stretch[], isSpace: (stretch: Stretch) => boolean): Stretch[] {
  const result: Stretch[] = [];
  for (const last of path) {
    const [first, moved] = result.slice(-2);
    const isMove =
      first &&
      moved?.kind === 'paired' &&
      moved.rows <= MAX_MOVED_ROWS &&
      first.kind !== 'paired' &&
      first.kind !== last.kind &&
      first.rows === last.rows &&
      [first, last].every(isSpace);
    if (isMove) result.splice(-2, 2, { ...first, kind: 'paired', rows: first.rows + moved.rows });
    else result.push(last);
  }
  return result;
}
