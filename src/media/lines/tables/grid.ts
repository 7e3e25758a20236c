// Gives each piece of a run of lines its column.
import { upright } from '../placed.ts';
import { Columns } from './columns.ts';
import { figureKindOf, isPlaceholder, isYear } from './figures.ts';
import { median, overlapOf, type Piece, partOf, pitchOf, type Span, type Strip, spanAround } from './pieces.ts';

/** A line, with its pieces by column. */
export interface GridLine extends Strip {
  cells: Piece[][];
}

export interface Grid {
  columns: Span[];
  lines: GridLine[];
  /** How many of the first lines are headings over figures. */
  headerLines: number;
  /** The columns that hold mostly numbers or dates. */
  figures: number[];
}

/** A gutter within phrases is this many times as wide as a space, and this share of the height of a line. */
const NARROW_GUTTER = { spaces: 1.7, heights: 0.4 };
/** Signs that are set apart from the text that they belong to. */
const [PREFIX, SUFFIX] = [/^[\p{Sc}•▪●◦■]$/u, /^(?:\p{Sc}|%|\*+)$/u];
const FIGURE_SHARE = 0.6;
/** In heights of a line. The lines of one heading are closer. */
const HEADER_PITCH = 1.45;

/** With `carried` columns, which are those of the previous page, the lines have no header. */
export function gridOf(whole: Strip[], carried?: Span[]): Grid {
  const strips = cutAtNarrowGutters(whole);
  const firstValue = carried ? 0 : firstValueIn(strips);
  const columns = carried ? new Columns(carried) : columnsOf(strips, Math.max(0, firstValue));
  const lines = strips.map((strip, i): GridLine => {
    const cells = columns.spans.map((): Piece[] => []);
    const { pieces } = columns.fit(strip);
    for (const piece of pieces) {
      // A heading over several columns belongs to each of them.
      const places = placesOf(piece, columns.spans);
      const isShared = i < firstValue - 1 && places[0] !== 0;
      for (const place of isShared ? places : [mainPlace(piece, places, columns.spans)]) cells[place]?.push(piece);
    }
    return { ...strip, pieces, cells };
  });
  const figures = [...columns.spans.keys()].filter((column) => {
    const texts = lines.slice(Math.max(0, firstValue)).map((line) => textIn(line, column));
    const filled = texts.filter((text) => text && !isPlaceholder(text));
    return filled.length > 0 && filled.filter(figureKindOf).length >= FIGURE_SHARE * filled.length;
  });
  const headerLines = countHeaderLines(lines, firstValue, figures);
  return { columns: columns.spans, lines, headerLines, figures };
}

export function textIn({ cells }: GridLine, column: number): string {
  return cells[column]?.map(({ phrase }) => phrase.text).join(' ') ?? '';
}

/** The first line with values, or -1. Years and dates above numbers are headings. */
function firstValueIn(strips: Strip[]): number {
  const hasMany = ({ pieces }: Strip, isValue: (text: string) => boolean): boolean => {
    const texts = pieces.map(({ phrase }) => phrase.text).filter((text) => !isPlaceholder(text));
    const values = texts.slice(1).filter(isValue);
    return values.length > 0 && (isValue(texts.at(-1) ?? '') || 3 * values.length >= texts.length - 1);
  };
  const isNumber = (text: string): boolean => !isYear(text) && (figureKindOf(text) ?? 'date') !== 'date';
  const first = strips.findIndex((strip) => hasMany(strip, isNumber));
  return first >= 0 ? first : strips.findIndex((strip) => hasMany(strip, (text) => figureKindOf(text) !== undefined));
}

/** Of the lines above the first values, those that head the figures, and those that wrap from them. */
function countHeaderLines(lines: GridLine[], firstValue: number, figures: number[]): number {
  let count = 0;
  for (const [i, line] of lines.slice(0, Math.max(0, firstValue)).entries()) {
    const [above, below] = [lines[i - 1], lines[i + 1]];
    const pitch = above ? pitchOf(above, line) : 0;
    const isSetOff = line.line.isUnderRule || pitch > HEADER_PITCH;
    // A first row may have `free` where the others have a price.
    if (isSetOff && textIn(line, 0) && lines.slice(0, count).some((it) => textIn(it, 0))) break;
    const isOverFigures = figures.some((column) => column > 0 && !/^\W?$/.test(textIn(line, column)));
    const wraps =
      i === count && count > 0 && !isSetOff && below && (below.line.isUnderRule || pitch < 0.88 * pitchOf(line, below));
    if (isOverFigures || wraps) count = i + 1;
  }
  return count;
}

/** Typical rows go first, since a heading or a total may lie over several columns, and a stretched line falls apart. */
function columnsOf(strips: Strip[], firstValue: number): Columns {
  const body = strips.slice(firstValue);
  const counts = body.map(({ pieces }) => pieces.length).filter((count) => count > 1);
  const usual = counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;
  const fullestFirst = (some: Strip[]): Strip[] => some.toSorted((a, b) => b.pieces.length - a.pieces.length);
  const isTypical = ({ pieces }: Strip): boolean => pieces.length === usual || pieces.length === usual + 1;
  const groups = [body.filter(isTypical), strips.slice(0, firstValue), body.filter((strip) => !isTypical(strip))];
  const columns = new Columns();
  for (const strip of groups.flatMap(fullestFirst)) {
    const fit = columns.fit(strip);
    // A lone piece, such as a heading of a section, starts no column.
    if (fit.pieces.length > 1) columns.add(fit);
  }
  mergeHalves(columns, strips, firstValue);
  return columns;
}

/**
 * Joins neighbours that are one column: a currency sign and its amount, a heading that is set flush left over numbers
 * that are flush right, a total's label, or the parts of a line that was stretched to fill its cell.
 */
function mergeHalves(columns: Columns, strips: Strip[], firstValue: number): void {
  const fits = strips.map((strip) => columns.fit(strip));
  const parts = columns.spans.map((span) => {
    const inside = fits.map(({ pieces, spanning }) =>
      pieces.filter((it) => !spanning.includes(it) && overlapOf(it, span) > 0),
    );
    const lines = [...inside.keys()].filter((line) => inside[line]?.length);
    const texts = inside.slice(firstValue).flatMap((pieces) => pieces.map(({ phrase }) => phrase.text));
    return { span, lines: new Set(lines), texts, hasHeading: lines.some((line) => line < Math.max(1, firstValue)) };
  });
  const height = median(strips.map((strip) => strip.height));
  type Part = (typeof parts)[number];
  const isHeaded = firstValue > 0 || firstValueIn(strips) < 0;
  const belongsTo = (part: Part, other: Part, isBefore: boolean): boolean => {
    const isAlone = ![...part.lines].some((line) => other.lines.has(line));
    const isClose = -overlapOf(part.span, other.span) < height;
    const areBothHeaded = isHeaded && part.hasHeading && other.hasHeading;
    if (!part.texts.length) return isAlone || !other.hasHeading;
    if (part.texts.every((text) => (isBefore ? PREFIX : SUFFIX).test(text))) return !areBothHeaded;
    if (isAlone && isClose && !areBothHeaded) return true;
    if (part.hasHeading || part.texts.some(figureKindOf)) return false;
    const isRare = 3 * part.lines.size <= other.lines.size + 2;
    const followsWords = !isBefore && !other.texts.some(figureKindOf);
    return isRare ? isAlone || followsWords : followsWords && isClose && isHeaded;
  };
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] as Part;
    const [host] = [parts[at - 1], parts[at + 1]]
      .filter((other, side): other is Part => other !== undefined && belongsTo(part, other, side === 1))
      .sort((a, b) => overlapOf(b.span, part.span) - overlapOf(a.span, part.span));
    if (!host) continue;
    host.span = spanAround(host.span, part.span);
    host.hasHeading ||= part.hasHeading;
    for (const line of part.lines) host.lines.add(line);
    parts.splice(at--, 1);
  }
  columns.spans = parts.map(({ span }) => span);
}

/** The columns under a piece, or else the nearest. */
function placesOf(piece: Piece, spans: Span[]): number[] {
  const overlaps = spans.map((span) => overlapOf(span, piece));
  const under = [...spans.keys()].filter((place) => (overlaps[place] ?? 0) > 0);
  return under.length ? under : [overlaps.indexOf(Math.max(...overlaps))];
}

/** Words belong where they start, and a figure where most of it lies. */
function mainPlace(piece: Piece, places: number[], spans: Span[]): number {
  const overlapAt = (place: number): number => overlapOf(spans[place] ?? piece, piece);
  return (figureKindOf(piece.phrase.text) ? places.toSorted((a, b) => overlapAt(b) - overlapAt(a)) : places)[0] ?? 0;
}

/** Two columns may stand so close that every line has their cells as one phrase. */
function cutAtNarrowGutters(strips: Strip[]): Strip[] {
  const degrees = strips[0]?.line.degrees ?? 0;
  const rows = strips.filter(({ pieces }) => pieces.length > 1);
  const wordsIn = (piece: Piece): Span[] => piece.phrase.words.map(({ box }) => upright(box, degrees));
  const phrases = rows.flatMap(({ pieces }) => pieces.map(wordsIn));
  const gaps = phrases.flatMap((words) => words.slice(1).map((word, i) => -overlapOf(word, words[i] ?? word)));
  const height = median(rows.map((strip) => strip.height));
  const space = gaps.toSorted((a, b) => a - b)[gaps.length >> 3] ?? 0;
  const least = Math.max(NARROW_GUTTER.heights * height, NARROW_GUTTER.spaces * space);

  const gutters: number[] = [];
  let reach = Number.POSITIVE_INFINITY;
  for (const [i, { left, right }] of phrases
    .flat()
    .sort((a, b) => a.left - b.left)
    .entries()) {
    if (left - reach >= least) gutters.push((left + reach) / 2);
    reach = i ? Math.max(reach, right) : right;
  }
  const cut = (piece: Piece): Piece[] => {
    const inside = gutters.filter((x) => x > piece.left && x < piece.right);
    if (!inside.length) return [piece];
    const sides = wordsIn(piece).map(({ left }) => inside.filter((x) => x < left).length);
    return [...new Set(sides)].map((side) =>
      partOf(
        piece,
        piece.phrase.words.filter((_, i) => sides[i] === side),
        degrees,
      ),
    );
  };
  return strips.map((strip) => (rows.includes(strip) ? { ...strip, pieces: strip.pieces.flatMap(cut) } : strip));
}
