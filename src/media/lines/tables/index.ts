// Finds the tables among a page's lines, from where the text stands. It needs no ruled lines.
import { enclosing, type Region, union } from '../../../image/geometry.ts';
import type { Line } from '../line.ts';
import { isRightToLeft, turnedBack } from '../placed.ts';
import { type GridLine, gridOf } from './grid.ts';
import { judge } from './judge.ts';
import { type Span, type Strip, stripOf } from './pieces.ts';
import { hasRuledRows, rowsOf } from './rows.ts';
import { type Run, tablesInRuns } from './runs.ts';
import type { Cell, Table } from './table.ts';

export type { Cell, Table };

const found = new WeakMap<Line[], Table[]>();

/** In reading order. */
export function tablesOf(lines: Line[]): Table[] {
  const tables = found.get(lines) ?? findTables(lines);
  found.set(lines, tables);
  return tables;
}

/** For a file that states its tables, so that none has to be found. */
export function declareTables(lines: Line[], tables: Table[]): void {
  found.set(lines, tables);
}

function findTables(lines: Line[]): Table[] {
  // Most pages are prose. A row whose cells are so close that they make one phrase still ends in a figure.
  const mayBeRow = ({ phrases, text }: Line): boolean => phrases.length > 1 || /\d/.test(text.slice(-1));
  if (lines.filter(mayBeRow).length < 2) return [];
  // Codes come last, and are no rows.
  const strips = lines.filter(({ isCode }) => !isCode).map(stripOf);
  return tablesInRuns(strips, (run) => tableOf(strips.slice(run.start, run.end), run));
}

function tableOf(strips: Strip[], run: Run): Table | undefined {
  const grid = gridOf(strips);
  const rows = rowsOf(grid).map((row) => grid.columns.map((span, column) => cellOf(row, column, span)));
  const verdict = judge(rows, grid, hasRuledRows(grid.lines, grid));
  if (verdict === 'no-table') return undefined;
  if (isRightToLeft(strips.map(({ line }) => line.text).join(''))) for (const cells of rows) cells.reverse();
  const box = strips.map(({ line }): Region => line.box).reduce(union);
  return { box, rows, hasHeader: verdict === 'headed', ...run };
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
