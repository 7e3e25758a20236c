// Finds the tables among a page's lines, from where the text stands. It needs no ruled lines.
import { enclosing, type Region, union } from '../../../image/geometry.ts';
import type { Line } from '../line.ts';
import { isRightToLeft, turnedBack } from '../placed.ts';
import { continuedRun, layoutOf } from './continued.ts';
import { type Grid, type GridLine, gridOf } from './grid.ts';
import { judge } from './judge.ts';
import { type Span, type Strip, stripOf } from './pieces.ts';
import { hasRuledRows, rowsOf } from './rows.ts';
import { type Run, tablesInRuns } from './runs.ts';
import { type Cell, type Layout, type Table, textsOf } from './table.ts';

export type { Cell, Table };

const found = new WeakMap<Line[], Table[]>();

/** In reading order. */
export function tablesOf(lines: Line[]): Table[] {
  const tables = found.get(lines) ?? findTables(lines);
  found.set(lines, tables);
  return tables;
}

/** Gives a `tablesOf` for pages that come in order. A table that goes on without its header keeps its columns. */
export function tablesOverPages(): (page: { page: number; at?: number; lines: Line[] }) => Table[] {
  let last: { page: number; table?: Table } | undefined;
  return ({ page, at, lines }) => {
    // A video's frame does not go on from the one before.
    const earlier = at === undefined && last?.page === page - 1 ? last.table : undefined;
    const tables = earlier ? tablesAfter(earlier, lines) : tablesOf(lines);
    last = { page, table: tables.at(-1) };
    return tables;
  };
}

/** For a file that states its tables, so that none has to be found. */
export function declareTables(lines: Line[], tables: Table[]): void {
  found.set(lines, tables);
}

function findTables(lines: Line[]): Table[] {
  // Most pages are prose. A row whose cells are so close that they make one phrase still ends in a figure.
  const mayBeRow = ({ phrases, text }: Line): boolean => phrases.length > 1 || /\d/.test(text.slice(-1));
  if (lines.filter(mayBeRow).length < 2) return [];
  const strips = stripsOf(lines);
  return tablesInRuns(strips, (run) => tableOf(strips.slice(run.start, run.end), run));
}

/** Codes come last, and are no rows. */
function stripsOf(lines: Line[]): Strip[] {
  return lines.filter(({ isCode }) => !isCode).map(stripOf);
}

function tableOf(strips: Strip[], run: Run): Table | undefined {
  const grid = gridOf(strips);
  const rows = cellsOf(grid);
  const verdict = judge(rows, grid, hasRuledRows(grid.lines, grid));
  if (verdict === 'no-table') return undefined;
  const isReversed = isRightToLeft(strips.map(({ line }) => line.text).join(''));
  const layout = { ...layoutOf(rows, grid.columns, grid.figures, strips[0]?.line.degrees ?? 0), isReversed };
  return { ...bodyOf(strips, rows, layout), hasHeader: verdict === 'headed', layout, ...run };
}

/** Taken alone, a page would lose a column that is empty on it, and a row or two would be no table. */
function tablesAfter(earlier: Table, lines: Line[]): Table[] {
  const own = tablesOf(lines);
  const { layout } = earlier;
  if (!layout) return own;
  const all = stripsOf(lines);
  const run = continuedRun(all, own, layout);
  if (!run) return own;
  const strips = all.slice(run.start, run.end);
  const body = bodyOf(strips, cellsOf(gridOf(strips, layout.columns)), layout);
  const carriedHeadings = earlier.carriedHeadings ?? textsOf(earlier)[0]?.map((it) => (earlier.hasHeader ? it : ''));
  return [{ ...body, hasHeader: false, carriedHeadings, layout, ...run }, ...own.filter((it) => it.start >= run.end)];
}

function cellsOf(grid: Grid): Cell[][] {
  return rowsOf(grid).map((row) => grid.columns.map((span, column) => cellOf(row, column, span)));
}

/** With the cells in reading order. */
function bodyOf(strips: Strip[], rows: Cell[][], { isReversed }: Layout): Pick<Table, 'box' | 'rows'> {
  const box = strips.map(({ line }): Region => line.box).reduce(union);
  return { box, rows: isReversed ? rows.map((cells) => cells.toReversed()) : rows };
}

function cellOf(row: GridLine[], column: number, span: Span): Cell {
  const phrases = row.flatMap(({ cells }) => cells[column] ?? []).map(({ phrase }) => phrase);
  if (!phrases.length) {
    const top = Math.min(...row.map(({ middle, height }) => middle - height / 2));
    const bottom = Math.max(...row.map(({ middle, height }) => middle + height / 2));
    const box = turnedBack({ ...span, top, height: bottom - top }, row[0]?.line.degrees ?? 0);
    return { text: '', box: enclosing(box), words: [] };
  }
  const confidences = phrases.flatMap(({ confidence }) => confidence ?? []);
  return {
    text: phrases.map(({ text }) => text).join(' '),
    box: enclosing(phrases.map(({ box }) => box).reduce(union)),
    ...(confidences.length > 0 && { confidence: Number(Math.min(...confidences).toFixed(3)) }),
    words: phrases.flatMap(({ words }) => words),
  };
}
