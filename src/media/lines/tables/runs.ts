// Finds the runs of lines that share columns. Each starts from a pair of lines that agree, and grows both ways.
import { Columns, type Fit, isAligned } from './columns.ts';
import { figureKindOf, isPlaceholder, isYear } from './figures.ts';
import { overlapOf, pitchOf, type Strip } from './pieces.ts';

/** Pitches, in heights of a line. Beyond `loose`, a line must fit well, unless the table is set that wide. */
const PITCH = { overlapping: 0.9, tight: 1.45, wrapped: 2, loose: 2.6, most: 4.5 };
/** A line is set apart from the rows at this multiple of their pitch, and closer than they are by this factor. */
const [APART, CLOSER] = [1.3, 1.13];
/** Lines of one piece in a row: a long description, or headings of sections. */
const MAX_SINGLES = 10;
/** From a header down to the first line with several cells. */
const MAX_LINES_UNDER_HEADER = 4;
/** The lines that are compared with a seed. */
const NEIGHBOURS = [1, -1, 2, -2, 3, -3, 4, -4];

export interface Run {
  start: number;
  end: number;
}

/** `build` makes a table of a run, or refuses it. The tables come in the order of their lines. */
export function tablesInRuns<Found extends Run>(strips: Strip[], build: (run: Run) => Found | undefined): Found[] {
  const seeds = strips.map((_, at) => ({ at, score: agreement(strips, at) })).filter(({ score }) => score >= 2);
  const free: (Strip | undefined)[] = [...strips];
  const tried = new Set<number>();
  const tables: Found[] = [];
  for (const { at } of seeds.sort((a, b) => b.score - a.score)) {
    if (tried.has(at) || !free[at]) continue;
    const run = grow(free, at);
    const table = build(run);
    for (let i = run.start; i < run.end; i++) tried.add(i);
    if (!table) continue;
    tables.push(table);
    free.fill(undefined, table.start, table.end);
  }
  return tables.sort((a, b) => a.start - b.start);
}

/** The most pieces that a line has in line with a neighbour's. A line with figures wins a tie, as it is no header. */
function agreement(strips: Strip[], at: number): number {
  const { pieces = [], height = 0 } = strips[at] ?? {};
  if (pieces.length < 2) return 0;
  const counts = NEIGHBOURS.map((step) => {
    const others = strips[at + step]?.pieces ?? [];
    return pieces.filter((piece) => others.some((it) => overlapOf(it, piece) > 0 && isAligned(it, piece, height)))
      .length;
  });
  const count = Math.max(...counts);
  return count < 2 ? 0 : count + (pieces.some(({ phrase }) => isValue(phrase.text)) ? 1.5 : 0);
}

function isValue(text: string): boolean {
  return figureKindOf(text) !== undefined && !isYear(text);
}

function grow(strips: (Strip | undefined)[], seed: number): Run {
  const growth = new Growth(strips, seed);
  const end = growth.extend(1) + 1;
  return { start: growth.extend(-1), end };
}

/** What a line is to a run. A line of one piece may be `undecided`: it belongs if a line beyond it does. */
type Part = 'row' | 'header' | 'undecided' | 'outside';

/** The next line beyond a run. */
interface Neighbour {
  strip: Strip;
  fit: Fit;
  /** To the line before it, and the widest since the run's last line. */
  pitch: number;
  widest: number;
  /** In lines, from the run's last line. */
  distance: number;
}

class Growth {
  readonly #strips: (Strip | undefined)[];
  readonly #seed: number;
  readonly #columns = new Columns();
  /** The figures of the lines so far. Words above or below them are headings. */
  readonly #figures = new Columns();
  #widestPitch = 0;

  constructor(strips: (Strip | undefined)[], seed: number) {
    this.#strips = strips;
    this.#seed = seed;
    const strip = strips[seed];
    if (strip) this.#take(this.#columns.fit(strip));
  }

  /** Gives the last line that belongs to the run, downwards for 1 and upwards for -1. */
  extend(step: 1 | -1): number {
    let last = this.#seed;
    let isInHeader = false;
    let widest = 0;
    for (let at = last + step; Math.abs(at - last) <= MAX_SINGLES; at += step) {
      const [strip, previous] = [this.#strips[at], this.#strips[at - step]];
      if (!strip || !previous || strip.line.degrees !== previous.line.degrees) break;
      const pitch = step * pitchOf(previous, strip);
      if (pitch < 0 || pitch > PITCH.most) break;
      widest = Math.max(widest, pitch);
      const fit = this.#columns.fit(strip);
      const next: Neighbour = { strip, fit, pitch, widest, distance: Math.abs(at - last) };
      const part: Part = isInHeader ? this.#aboveHeader(next) : step > 0 ? this.#below(next) : this.#above(next);
      if (part === 'outside') break;
      if (part === 'undecided') continue;
      isInHeader = part === 'header';
      if (!isInHeader && fit.pieces.length > 1) this.#take(fit);
      this.#widestPitch = Math.max(this.#widestPitch, widest);
      [last, widest] = [at, 0];
    }
    return last;
  }

  #below(next: Neighbour): Part {
    const { fit, strip, pitch, distance } = next;
    if (fit.pieces.length > 1) return this.#isRow(next) ? 'row' : 'outside';
    if (!this.#mayLieWithin(fit)) return 'outside';
    return distance === 1 && this.#mayWrap(fit, strip, pitch) ? 'row' : 'undecided';
  }

  #above(next: Neighbour): Part {
    const { fit, pitch, widest, distance } = next;
    const isHeading = this.#isHeading(fit);
    if (fit.pieces.length < 2) {
      // The last line of a heading that wraps.
      if (isHeading && distance === 1 && pitch < PITCH.loose) return 'row';
      return this.#mayLieWithin(fit) ? 'undecided' : 'outside';
    }
    if (!isHeading) return this.#isRow(next) ? 'row' : 'outside';
    const isFar = widest > Math.max(PITCH.loose, APART * this.#widestPitch) && fit.pieces.length < 3;
    return isFar || distance > MAX_LINES_UNDER_HEADER ? 'outside' : 'header';
  }

  #take(fit: Fit): void {
    this.#columns.add(fit);
    const isFirst = (piece: Fit['pieces'][number]): boolean => this.#columns.under(piece)[0] === this.#columns.spans[0];
    this.#figures.add({ ...fit, pieces: fit.pieces.filter((it) => !isFirst(it) && isValue(it.phrase.text)) });
  }

  /** It has words where the other lines have figures, and no figure there. */
  #isHeading({ pieces }: Fit): boolean {
    const [first] = this.#columns.spans;
    const later = pieces.filter((piece) => !first || piece.left > first.right);
    const over = later.filter((piece) => this.#figures.under(piece).length && !isPlaceholder(piece.phrase.text));
    const count = over.flatMap((piece) => this.#figures.under(piece)).length;
    return count > 0 && 2 * count >= this.#figures.spans.length && !over.some(({ phrase }) => isValue(phrase.text));
  }

  #aboveHeader({ fit: { pieces, spanning }, pitch }: Neighbour): Part {
    const [first] = this.#columns.spans;
    const isTitle = spanning.some((piece) => first && overlapOf(piece, first) > 0);
    const isData = pieces.some(({ phrase: { text } }) => (isValue(text) && text.length > 2) || /:(?: |$)/.test(text));
    const isCaption = pieces.length === 1 && pieces.some((piece) => first && piece.left < first.right);
    const most = isCaption ? PITCH.overlapping : spanning.length ? PITCH.wrapped : PITCH.tight;
    return !isTitle && !isData && pitch < most ? 'header' : 'outside';
  }

  /** A paragraph across the table ends it. A heading of a section or a long description does not. */
  #mayLieWithin({ spanning }: Fit): boolean {
    const last = this.#columns.spans.at(-1);
    return !spanning.some(
      (piece) => last && overlapOf(piece, last) > 0 && this.#columns.under(piece)[0] === this.#columns.spans[0],
    );
  }

  /** Whether a line below the last row is the rest of one of its cells. */
  #mayWrap({ aligned }: Fit, { line }: Strip, pitch: number): boolean {
    if (
      !aligned.length ||
      line.isUnderRule ||
      pitch > Math.max(PITCH.tight, Math.min(PITCH.wrapped, this.#widestPitch / CLOSER))
    )
      return false;
    const [piece] = aligned;
    const isInFirst = piece && this.#columns.under(piece)[0] === this.#columns.spans[0];
    return !isInFirst || pitch < this.#widestPitch / CLOSER || /^\p{Ll}/u.test(line.text);
  }

  #isRow({ fit, widest: pitch, distance }: Neighbour): boolean {
    const { pieces, spanning, aligned } = fit;
    const isApart = pitch > Math.max(this.#widestPitch ? PITCH.tight : PITCH.loose, APART * this.#widestPitch);
    // The header of the next table.
    if (this.#isHeading(fit) && (isApart || distance > 1)) return false;
    if (isApart && this.#figures.spans.length && !pieces.some(({ phrase }) => figureKindOf(phrase.text))) return false;
    const hasValue = aligned.some((it) => isValue(it.phrase.text) && this.#figures.under(it).length);
    const strays = pieces.filter((piece) => !this.#columns.under(piece).length);
    if (pieces.length > this.#columns.spans.length + 1 && 2 * aligned.length < pieces.length) return false;
    if (spanning.some(({ phrase }) => isValue(phrase.text))) return false;
    if (isApart && pitch > PITCH.loose)
      return aligned.length === pieces.length && 2 * pieces.length > this.#columns.spans.length;
    // The label of a total may lie anywhere.
    if (spanning.length) return hasValue && spanning.length === 1;
    if (isApart) return hasValue ? strays.length <= 1 : aligned.length === pieces.length;
    return aligned.length > 0 ? 2 * strays.length <= pieces.length : !strays.length;
  }
}
