// Finds the lines that go on with the previous page's table, without a header of their own.
import { upright } from '../placed.ts';
import { Columns, isAligned } from './columns.ts';
import { figureKindOf } from './figures.ts';
import { overlapOf, type Piece, pitchOf, type Span, type Strip } from './pieces.ts';
import type { Run } from './runs.ts';
import type { Layout, Table } from './table.ts';

/** A `row` has its figures in line with the table's. A `misfit` has one elsewhere. `words` may be a wrapped cell. */
type Kind = 'row' | 'misfit' | 'words' | 'other';

/** In heights of a line: to the next line of a cell, and to the next row. */
const PITCH = { wrapped: 1.45, most: 4.5 };

/** `own` are the tables that the page has when it is taken alone. None of them is cut in two. */
export function continuedRun(strips: Strip[], own: Table[], layout: Layout): Run | undefined {
  const columns = new Columns(layout.columns);
  const free = strips.slice(0, own.find(({ hasHeader }) => hasHeader)?.start);
  const pieces = free.map((strip) => columns.fit(strip).pieces);
  const kinds = free.map((strip, i) => kindOf(pieces[i] ?? [], strip, layout));
  const opens = (row: Piece[], at: number): boolean => {
    const filled = new Set(row.map((piece) => columns.under(piece)[0]));
    // The whole numbers along a chart's axis, or in prose, line up with some column by chance.
    const isTelling = ({ phrase }: Piece): boolean => (figureKindOf(phrase.text) ?? 'whole') !== 'whole';
    const isInTable = own.some(({ start, end }) => start <= at && at < end);
    return (
      2 * filled.size > layout.columns.length && (isInTable || (filled.size === row.length && row.some(isTelling)))
    );
  };
  const first = pieces.findIndex((row, at) => kinds[at] === 'row' && opens(row, at));
  if (first < 0) return undefined;

  let end = first + 1;
  for (let at = end; kinds[at] === 'row' || kinds[at] === 'words'; at++) {
    const pitch = pitchOf(free[at - 1] as Strip, free[at] as Strip);
    if (pitch > PITCH.most) break;
    const isIndented = pieces[at]?.every(({ left }) => left > (layout.columns[0]?.right ?? 0));
    if (kinds[at] === 'row' || (at === end && isIndented && pitch < PITCH.wrapped)) end = at + 1;
  }
  const covered = own.filter((table) => table.start < end);
  if (covered.some((table) => table.end <= first)) return undefined;
  const run = { start: Math.min(first, covered[0]?.start ?? first), end: Math.max(end, covered.at(-1)?.end ?? end) };
  return kinds.slice(run.start, run.end).includes('misfit') ? undefined : run;
}

function kindOf(pieces: Piece[], { height }: Strip, { columns, figures }: Layout): Kind {
  const under = (piece: Piece): number[] =>
    [...columns.keys()].filter((column) => overlapOf(columns[column] as Span, piece) > 0);
  const isInLine = (piece: Piece): boolean =>
    under(piece).some((column) => figures[column]?.some((span) => isAligned(span, piece, height)));
  const isAmongWords = (piece: Piece): boolean => under(piece).some((column) => !figures[column]);
  const values = pieces.filter((piece) => figureKindOf(piece.phrase.text) && !isAmongWords(piece));
  if (!values.every(isInLine)) return 'misfit';
  if (values.some((piece) => !under(piece).includes(0))) return 'row';
  return pieces.every((piece) => under(piece).length === 1) ? 'words' : 'other';
}

/** The layout of a table with these cells, from left to right. */
export function layoutOf(
  rows: Table['rows'],
  columns: Span[],
  ofFigures: number[],
  degrees: number,
): Omit<Layout, 'isReversed'> {
  const figures = columns.map((_, column) => {
    const cells = rows.flatMap((row) => (row[column]?.text ? row[column] : []));
    // A column with nothing under its heading may have figures on the next page.
    return ofFigures.includes(column) || cells.length < 2 ? cells.map(({ box }) => upright(box, degrees)) : undefined;
  });
  return { columns, figures };
}
