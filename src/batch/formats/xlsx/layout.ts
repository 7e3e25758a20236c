// The worksheets that we write: how a new one looks, and which ones they are in a workbook that a person has edited.
import { writeXlsx } from 'hucre/xlsx';
import { hasColumns, lacksColumns, MAX_TITLE_ROWS, placeOf } from '../format.ts';
import type { Column } from '../table.ts';
import type { Book } from './book.ts';
import { readValue } from './cell-values.ts';
import type { Worksheet } from './worksheet.ts';

/** A font without a name and a size is drawn in a serif, and not like the other cells. */
export const HEADING = { font: { name: 'Calibri', size: 11, bold: true } };
const WIDTHS = { number: 12, date: 12, other: 28 };

export interface Layout {
  title: string;
  header: string[];
  fields: Column[];
}

export interface Located {
  sheet: Worksheet;
  headerRow: number;
}

export function newWorkbook(layouts: Layout[]): Promise<Uint8Array> {
  const sheets = layouts.map(({ title, header, fields }) => ({
    name: title,
    rows: [header],
    cells: new Map(header.map((value, place) => [`0,${place}`, { value, style: HEADING }])),
    columns: header.map((heading) => ({ width: columnWidth(heading, fields) })),
    freezePane: { rows: 1 },
  }));
  return writeXlsx({ sheets });
}

export function columnWidth(heading: string, fields: Column[] = []): number {
  return Math.max(WIDTHS[fields.find(({ name }) => name === heading)?.kind ?? 'other'], heading.length + 2);
}

/** The row's values, indexed by column from 1. */
export function headingsIn(book: Book, sheet: Worksheet, row: number): unknown[] {
  const cells = sheet.rows.get(row)?.cells ?? new Map();
  return Array.from(
    { length: Math.max(0, ...cells.keys()) + 1 },
    (_, column) => readValue(book, cells.get(column)) ?? '',
  );
}

/**
 * A worksheet goes by its header, since a person may have renamed it. Of several with that header, ours is the one
 * with the title that it had in the last run, or else with the one that we gave it. The others are copies.
 */
export function locate(book: Book, { title, header }: Layout, lastTitle: string, others: Worksheet[]): Located {
  const sheets = book.worksheets.filter((sheet) => !others.includes(sheet));
  const topRows = (sheet: Worksheet): unknown[][] =>
    Array.from({ length: MAX_TITLE_ROWS }, (_, i) => headingsIn(book, sheet, i + 1));
  const withHeader = (sheet: Worksheet): Located[] => {
    const headerRow = topRows(sheet).findIndex((cells) => hasColumns(header, cells)) + 1;
    return headerRow ? [{ sheet, headerRow }] : [];
  };

  for (const sheet of [lastTitle, title].flatMap((it) => sheets.filter(({ key }) => key === it.toLowerCase()))) {
    const [found] = withHeader(sheet);
    if (found) return found;
    // One heading that was typed over must not send the rows to a copy.
    const isMostlyOurs = (cells: unknown[]): boolean =>
      header.filter((it) => placeOf(it, cells) >= 0).length * 2 >= header.length;
    if (topRows(sheet).some(isMostlyOurs)) throw lacksColumns(header, `the worksheet "${sheet.title}"`);
  }

  const candidates = sheets.flatMap(withHeader);
  // Excel calls a copy "June (2)", and LibreOffice "June_2".
  const isCopy = ({ sheet }: Located): boolean =>
    candidates.some((it) => it.sheet !== sheet && it.sheet.key === sheet.key.replace(/( \(\d+\)|_\d\d?)$/, ''));
  const [found, ...rivals] = candidates.filter((it) => !isCopy(it));
  if (!found) throw lacksColumns(header, `the worksheet "${lastTitle}"`);
  if (!rivals.length) return found;
  const titles = [found, ...rivals].map(({ sheet }) => `"${sheet.title}"`).join(' and ');
  throw new Error(`the worksheets ${titles} have the same columns. Rename the one for new rows to "${lastTitle}"`);
}
