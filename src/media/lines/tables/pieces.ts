// A line as the table finder sees it: pieces of text on a page that is turned upright.
import { union } from '../../../image/geometry.ts';
import type { Line, Phrase, Word } from '../line.ts';
import { type Edges, middleOf, type Placed, place, upright } from '../placed.ts';

/** A phrase, or the part of one that lies in one column. */
export type Piece = Placed;

export interface Strip {
  line: Line;
  /** In reading order. */
  pieces: Piece[];
  middle: number;
  height: number;
}

/** In heights of a line. A space between words is narrower. */
export const WIDE_GAP = 0.45;
/** In spaces of the same phrase. A line that is stretched to fill its width has even gaps. */
const CELL_GAP = 2.4;
/** Dots that lead the eye from a label to its number. */
const LEADER = /(?:[.·…_] ?){4,}$/;

export function stripOf(line: Line): Strip {
  const { phrases, degrees = 0 } = line;
  const all = phrases.map((phrase) => place(phrase, degrees));
  const pieces = all.flatMap((piece) => withoutLeaders(piece, degrees)).flatMap((piece) => parted(piece, degrees));
  return { line, pieces, middle: median(all.map(middleOf)), height: median(all.map(({ height }) => height)) };
}

function withoutLeaders(piece: Piece, degrees: number): Piece[] {
  const { words, text } = piece.phrase;
  if (!/(?:[.·…_] ?){4}/.test(text)) return [piece];
  const runs: Word[][] = [[]];
  for (const word of words) {
    const kept = word.text.replace(LEADER, '').replace(/^[.·…]+$/, '');
    // Each letter is taken to be as wide as two dots.
    const share = (2 * kept.length) / (word.text.length + kept.length);
    const box = degrees ? word.box : { ...word.box, width: word.box.width * share };
    if (kept) runs.at(-1)?.push({ ...word, text: kept, box });
    if (kept !== word.text) runs.push([]);
  }
  return runs.filter((run) => run.length).map((run) => partOf(piece, run, degrees));
}

/** Cells that stand close together come as one phrase. */
function parted(piece: Piece, degrees: number): Piece[] {
  const { words } = piece.phrase;
  if (words.length < 2) return [piece];
  const edges = words.map(({ box }) => upright(box, degrees));
  const gaps = edges.slice(1).map((word, i) => -overlapOf(word, edges[i] ?? word) / piece.height);
  const space = Math.min(...gaps);
  const ends = [...gaps.keys()].filter((at) => {
    const [gap = 0, before = '', after = ''] = [gaps[at], words[at]?.text, words[at + 1]?.text];
    if (gap > WIDE_GAP && gap > CELL_GAP * space && space > 0 && !/[.:;!?]$/.test(before)) return true;
    return areTwoNumbers(before, after, gap);
  });
  if (!ends.length) return [piece];
  const starts = [0, ...ends.map((end) => end + 1)];
  return starts.map((start, i) => partOf(piece, words.slice(start, starts[i + 1]), degrees));
}

/** A space may also group thousands, or stand between a date and its time. */
function areTwoNumbers(before: string, after: string, gap: number): boolean {
  if (!/^\P{L}*\d%?$/u.test(before) || !/^[-+(\p{Sc}]*\d[^:\p{L}]*$/u.test(after)) return false;
  if (/^\D*\d+$/.test(before) && /^\d{3}/.test(after)) return false;
  return gap > WIDE_GAP || (/[.,]\d\d$/.test(before) && /[.,]\d\d$/.test(after));
}

/** Some of a piece's words, as a piece. */
export function partOf({ phrase }: Piece, words: Word[], degrees: number): Piece {
  const box = words.map((word) => word.box).reduce(union);
  const part: Phrase = { ...phrase, words, box, text: words.map(({ text }) => text).join(' ') };
  return place(part, degrees);
}

/** From the middle of one line to that of the next, in heights of a line. */
export function pitchOf(above: Strip, below: Strip): number {
  return (2 * (below.middle - above.middle)) / (above.height + below.height);
}

export type Span = Pick<Edges, 'left' | 'right'>;

/** Negative when they are apart. */
export function overlapOf(a: Span, b: Span): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

export function spanAround(a: Span, b: Span): Span {
  return { left: Math.min(a.left, b.left), right: Math.max(a.right, b.right) };
}

/** The lower of the two middle values, and 0 of none. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}
