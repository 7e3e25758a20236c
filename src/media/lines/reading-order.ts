// Puts phrases into reading order: a row is one line, and columns of prose come one after the other.
import { enclosing, type Region, union } from '../../image/geometry.ts';
import { blocksOf } from './columns.ts';
import type { Line, Phrase } from './line.ts';
import { bandsOf, type Edges, isRightToLeft, middleOf, type Placed, place, upright } from './placed.ts';

/** Between the phrases of a line, so that cells can be told apart. */
const SEPARATOR = '  ';

/** `degrees` is the direction of the writing, clockwise from left to right. */
export function linesOf(phrases: Phrase[], degrees = 0, rules: Region[] = []): Line[] {
  const placed = phrases.map((phrase) => place(phrase, degrees));
  const rows = blocksOf(placed).flatMap(bandsOf).flatMap(rowsOf);
  const level = rules.map((rule) => upright(rule, degrees)).filter(({ left, right, height }) => right - left > height);
  return rows.map((row, i) => {
    const line = lineOf(row);
    if (degrees) line.degrees = degrees;
    if (isRuledOff(rows[i - 1]?.at(-1), row.at(-1), level)) line.isUnderRule = true;
    return line;
  });
}

/** A border runs the whole length of the text below it, and is longer than an underline of the text above. */
function isRuledOff(above: Edges | undefined, below: Edges | undefined, rules: Edges[]): boolean {
  if (!above || !below) return false;
  const slack = below.height / 10;
  return rules.some((rule) => {
    const isBetween = middleOf(rule) > middleOf(above) && middleOf(rule) < middleOf(below);
    const isUnderline = rule.left > above.left - slack && rule.right < above.right + slack;
    return isBetween && !isUnderline && rule.left <= below.left + slack && rule.right >= below.right - slack;
  });
}

/** Each phrase continues the row whose end is most level with it, so rows survive a curled page. */
function rowsOf(band: Placed[]): Placed[][] {
  if (band.length === 1) return [band];
  const rows: { cells: Placed[]; last: Placed }[] = [];
  for (const cell of band.toSorted((a, b) => a.left - b.left)) {
    let best: (typeof rows)[number] | undefined;
    for (const row of rows) {
      if (continues(row.last, cell) && (!best || rise(row.last, cell) < rise(best.last, cell))) best = row;
    }
    if (best) Object.assign(best, { last: cell }).cells.push(cell);
    else rows.push({ cells: [cell], last: cell });
  }
  const levelOf = (cells: Placed[]): number => cells.reduce((sum, cell) => sum + middleOf(cell), 0) / cells.length;
  return rows.map(({ cells }) => cells).sort((a, b) => levelOf(a) - levelOf(b));
}

function continues(last: Placed, next: Placed): boolean {
  const [lower, higher] = [Math.min(last.height, next.height), Math.max(last.height, next.height)];
  return next.left > last.right - lower && rise(last, next) < (lower + higher) / 4;
}

function rise(a: Placed, b: Placed): number {
  return Math.abs(middleOf(a) - middleOf(b));
}

function lineOf(row: Placed[]): Line {
  const phrases = row.map(({ phrase }) => phrase);
  if (phrases.length > 1 && isRightToLeft(phrases.map(({ text }) => text).join(''))) phrases.reverse();
  const text = phrases.map(({ text }) => text).join(SEPARATOR);
  const box = enclosing(phrases.map(({ box }): Region => box).reduce(union));
  const least = phrases.reduce((least, { confidence = Infinity }) => Math.min(least, confidence), Infinity);
  return least === Infinity ? { text, box, phrases } : { text, box, confidence: Number(least.toFixed(3)), phrases };
}
