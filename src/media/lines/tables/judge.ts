// Tells a table from other text that stands in columns: a form, a letterhead, a list or prose.
import { figureKindOf } from './figures.ts';
import type { Grid } from './grid.ts';
import { median, pitchOf } from './pieces.ts';
import type { Cell } from './table.ts';

export type Verdict = 'headed' | 'headless' | 'no-table';

/** Of a column's figures, the share that is of one kind. A form has a date, a number and an amount below each other. */
const ALIKE_SHARE = 0.75;
/** In heights of a line. Addresses and prose are set closer. */
const AIRY_PITCH = 1.35;
/** The labels of a chart leave most cells empty. */
const DENSE_SHARE = 0.6;
const MAX_HEADING_LENGTH = 60;

export function judge(cells: Cell[][], grid: Grid, isRuled: boolean): Verdict {
  const rows = cells.map((row) => row.map(({ text }) => text));
  const [first = [], ...rest] = rows;
  const width = first.length;
  const body = grid.headerLines ? rest : rows;
  const full = body.filter((row) => row.filter(Boolean).length > 1);
  const columns = first.map((_, column) => full.map((row) => row[column] ?? '').filter(Boolean));
  if (width < 2 || !full.length || rows.length < 2) return 'no-table';
  const mayBeHeaded = (isRuled || grid.headerLines > 0) && !first.some((text) => /[:：]/.test(text));
  if (!mayBeHeaded && hasLabels(rows, columns)) return 'no-table';

  const measures = grid.figures.filter((column) => column > 0 && isAlike(columns[column] ?? []));
  const hasAmounts = measures.some((column) => columns[column]?.some((text) => figureKindOf(text) === 'decimal'));
  const isClear = hasAmounts || measures.length > 1;
  const headings = first.filter(Boolean);
  // A time or a labelled number above a till's items are no headings.
  if (grid.headerLines && first.some((text) => /\d:\d\d|: ?\S*\d{5}/.test(text))) return 'no-table';
  if (measures.length && grid.headerLines) {
    const isHeaded = width > 2 ? 2 * headings.length >= width : headings.length === 2 && !/\d/.test(first[0] ?? '');
    if (isHeaded && full.length >= (width > 2 ? 1 : 2) + (isClear ? 0 : 1)) return 'headed';
  }
  const wide = full.filter((row) => row.filter(Boolean).length > 2);
  const isDense = full.flat().filter(Boolean).length >= DENSE_SHARE * width * full.length;
  if (isClear && isDense && wide.length >= Math.max(3, 0.6 * full.length))
    return grid.headerLines ? 'headed' : 'headless';
  return isTableOfWords(rows, grid, isRuled) && !hasMixedValues(columns) ? 'headed' : 'no-table';
}

/** Labels without a colon, and beside them a name, a date and a number below each other. */
function hasMixedValues(columns: string[][]): boolean {
  const isMixed = (texts: string[]): boolean => texts.some(figureKindOf) && !texts.slice(1).every(figureKindOf);
  const labels = columns.filter((_, column) => column % 2 === 0);
  return [2, 4].includes(columns.length) && !labels.flat().some((text) => /\d/.test(text)) && columns.some(isMixed);
}

/** Labels that end in a colon, with their values beside them. */
function hasLabels(rows: string[][], columns: string[][]): boolean {
  const isLabelled = (texts: string[]): boolean =>
    2 * texts.filter((text) => /^[:：]|[:：]$|\p{L} ?: /u.test(text)).length > texts.length;
  const labels = columns.filter(isLabelled).length;
  return labels > 0 && (3 * labels >= columns.length || rows.length < 4);
}

function isAlike(texts: string[]): boolean {
  const kinds = texts.flatMap((text) => figureKindOf(text) ?? []);
  const dates = kinds.filter((kind) => kind === 'date').length;
  // A telephone or an account number measures nothing.
  const long = texts.filter((text) => figureKindOf(text) === 'whole' && text.replace(/\D/g, '').length > 8).length;
  return kinds.length > 0 && Math.max(dates, kinds.length - dates - long) >= ALIKE_SHARE * kinds.length;
}

/** Without figures, it takes a row of short headings, and rows that are ruled or set apart. */
function isTableOfWords(rows: string[][], { lines }: Grid, isRuled: boolean): boolean {
  const [first = []] = rows;
  const isHeading = (text: string): boolean =>
    text.length <= MAX_HEADING_LENGTH && !/\d{3}|@|^\p{Ll}.* .* /u.test(text);
  if (!first.every(isHeading) || !first.slice(1).every((text) => /\p{L}/u.test(text))) return false;
  const filled = rows.filter((row) => row.filter(Boolean).length >= Math.max(2, first.length - 1));
  if (filled.length < 3 || 3 * filled.length < 2 * rows.length) return false;
  if (isRuled) return true;
  const pitches = lines.slice(1).map((line, i) => pitchOf(lines[i] ?? line, line));
  const isAiry = median(pitches.sort((a, b) => b - a).slice(0, rows.length - 1)) > AIRY_PITCH;
  const isBrief = median(rows.flat().map((text) => text.length)) < 16;
  return first.length > 2 && (isAiry || (isBrief && filled.length > 5));
}
