// The columns of a run of lines, and how a further line fits them.
import { upright } from '../placed.ts';
import { figureKindOf } from './figures.ts';
import { overlapOf, type Piece, partOf, type Span, type Strip, spanAround, WIDE_GAP } from './pieces.ts';

/** In heights of a line: how far the edges of one column's cells may differ. */
const TOLERANCE = 0.5;
/** In heights of a line: the most that a space takes in proportional type. */
const SPACE = 0.3;

export interface Fit {
  /** The line's pieces, cut where they run from one column into the next. */
  pieces: Piece[];
  /** Those that lie over several columns even so. */
  spanning: Piece[];
  /** Those that share an edge or their centre with a column. */
  aligned: Piece[];
}

export class Columns {
  /** From left to right. They do not overlap. */
  spans: Span[];

  constructor(spans: Span[] = []) {
    this.spans = spans;
  }

  fit({ pieces: whole, line, height }: Strip): Fit {
    const pieces = whole.flatMap((piece) => this.#cut(piece, line.degrees ?? 0, whole.length > 1));
    const spanning = pieces.filter((piece) => this.under(piece).length > 1);
    const aligned = pieces.filter((piece) => {
      const [column, ...others] = this.under(piece);
      return column && !others.length && isAligned(piece, column, height);
    });
    return { pieces, spanning, aligned };
  }

  /** A piece widens its column, or starts a new one. */
  add({ pieces, spanning }: Fit): void {
    for (const piece of pieces) {
      if (spanning.includes(piece)) continue;
      const [column, ...others] = this.under(piece);
      if (others.length) continue;
      if (column) Object.assign(column, spanAround(column, piece));
      else this.spans = [...this.spans, { left: piece.left, right: piece.right }].sort((a, b) => a.left - b.left);
    }
  }

  under(span: Span): Span[] {
    return this.spans.filter((column) => overlapOf(column, span) > 0);
  }

  /** Cells that stand close together come as one phrase. */
  #cut(piece: Piece, degrees: number, hasNeighbours: boolean): Piece[] {
    if (this.under(piece).length < 2) return [piece];
    const { words } = piece.phrase;
    const edges = words.map(({ box }) => upright(box, degrees));
    const gapBefore = (at: number): number => -overlapOf(edges[at - 1] ?? piece, edges[at] ?? piece);
    const groups: { start: number; column: Span }[] = [];
    // Of the gaps since the last word that lay in a column, the widest.
    let widest = 0;
    for (const [at, word] of edges.entries()) {
      if (widest < at && gapBefore(at) > gapBefore(widest)) widest = at;
      const [column] = this.under(word).sort((a, b) => overlapOf(b, word) - overlapOf(a, word));
      if (!column) continue;
      if (column !== groups.at(-1)?.column) groups.push({ start: groups.length ? widest : 0, column });
      widest = at + 1;
    }
    if (groups.length < 2) return [piece];
    const parts = groups.map(({ start }, i) => partOf(piece, words.slice(start, groups[i + 1]?.start), degrees));
    const isClean = parts.every((part, i) => {
      const [previous, column, earlier] = [parts[i - 1], groups[i]?.column, groups[i - 1]?.column];
      if (!previous) return true;
      if (-overlapOf(previous, part) > WIDE_GAP * piece.height) return true;
      if (figureKindOf(part.phrase.text) && figureKindOf(previous.phrase.text)) return true;
      // OCR's boxes of words are too rough to tell a narrow gap from a space.
      const isSpace = piece.phrase.confidence === undefined && -overlapOf(previous, part) < SPACE * piece.height;
      if (isSpace || !hasNeighbours || !column || !earlier) return false;
      return isAligned(part, column, piece.height) && isAligned(previous, earlier, piece.height);
    });
    return isClean ? parts : [piece];
  }
}

export function isAligned(a: Span, b: Span, height: number): boolean {
  const [left, right] = [a.left - b.left, a.right - b.right];
  return Math.min(Math.abs(left), Math.abs(right), Math.abs(left + right) / 2) < TOLERANCE * height;
}
