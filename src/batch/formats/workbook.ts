// A workbook: a worksheet of files, and one for each list of rows. All else that a person adds to it is kept.
import { openXlsx, type RoundtripWorkbook, saveXlsx, writeXlsx } from 'hucre/xlsx';
import { isObject } from '../../base/json-schema.ts';
import { tellsOfFailure } from '../remarks.ts';
import { type Document, type Format, hasColumns, lacksColumns, MAX_TITLE_ROWS } from './format.ts';
import { type Column, nameInTable, refuseOwnColumns, type Table, valuesOf } from './table.ts';
import { newWorksheet, Worksheet } from './worksheet.ts';

const MAIN = 'Files';
const MAX_TITLE_LENGTH = 31;

export function workbook(table: Table): Format {
  const fields = table.fields.filter(({ columns }) => !columns);
  const lists = table.fields.flatMap(({ name, columns }) => (columns ? { name, columns } : []));
  for (const { columns } of lists) refuseOwnColumns(columns, ['file']);
  const titles = titlesFor([MAIN, ...lists.map(({ name }) => name)]);
  const layouts = [
    { fields, header: table.headerOf(fields) },
    ...lists.map(({ columns }) => ({ fields: columns, header: ['file', ...columns.map(({ name }) => name)] })),
  ].map((layout, i) => ({ ...layout, title: titles[i] ?? MAIN }));

  return {
    remarks: ['error'],
    ownsCheck: table.ownsCheck,
    nameOf: nameInTable,
    rowOf(file, result) {
      const rowsOf = (name: string, columns: Column[]): Record<string, unknown>[] => {
        const rows = isObject(result.answer) && result.answer[name];
        return Array.isArray(rows) ? rows.map((row) => valuesOf(row, columns)) : [];
      };
      return {
        cells: table.cellsOf(file, result, fields),
        lists: Object.fromEntries(lists.map(({ name, columns }) => [name, rowsOf(name, columns)])),
      };
    },
    async open(bytes): Promise<Document> {
      const isNew = !bytes.length;
      const sheets = layouts.map(({ title, header, fields }) => newWorksheet(title, header, fields));
      const book = await openXlsx(isNew ? await writeXlsx({ sheets }) : bytes, { readStyles: true }).catch(() => {
        throw new Error('it is not a workbook, or it is damaged or has a password');
      });
      const taken = new Set<unknown>();
      const grids = layouts.map((layout) => find(book, layout, taken));
      const [main, ...others] = grids as [Worksheet, ...Worksheet[]];
      return {
        main,
        shiftsFormulas: true,
        lists: new Map(others.map((grid, i) => [lists[i]?.name ?? '', grid])),
        isAnswered: (row) => !tellsOfFailure(main.get(row, 'error')),
        save: async () => (isNew || grids.some(({ isChanged }) => isChanged) ? saveXlsx(book) : undefined),
      };
    },
  };
}

interface Layout {
  title: string;
  header: string[];
  fields: Column[];
}

/** By its header, since a person may have renamed it. */
function find(book: RoundtripWorkbook, { title, header, fields }: Layout, taken: Set<unknown>): Worksheet {
  const sheets = book.sheets.toSorted((a, b) => Number(b.name === title) - Number(a.name === title));
  for (const sheet of sheets.filter((it) => !taken.has(it))) {
    const at = sheet.rows.slice(0, MAX_TITLE_ROWS).findIndex((cells) => hasColumns(header, cells));
    if (at < 0) continue;
    taken.add(sheet);
    return new Worksheet(book, sheet, at, fields);
  }
  throw lacksColumns(header, `the worksheet "${title}"`);
}

/** Excel takes only short titles, without certain signs, that differ in more than case. */
function titlesFor(names: string[]): string[] {
  const taken = new Set(['history']);
  return names.map((name, i) => {
    const plain = name.replace(/[\\/?*:[\]'\p{C}]/gu, '_').slice(0, MAX_TITLE_LENGTH);
    const title = plain && !taken.has(plain.toLowerCase()) ? plain : `${plain.slice(0, MAX_TITLE_LENGTH - 6)} (${i})`;
    taken.add(title.toLowerCase());
    return title;
  });
}
