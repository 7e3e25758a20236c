// A workbook: a worksheet of files, and one for each list of rows. Only our cells and the ranges over them change.
import { XmlError } from '@rgrove/parse-xml';
import { isObject } from '../../base/json-schema.ts';
import { tellsOfFailure } from '../remarks.ts';
import type { Document, Format, Titles } from './format.ts';
import { type Column, nameInTable, refuseOwnColumns, type Table, valuesOf } from './table.ts';
import { Book } from './xlsx/book.ts';
import { WorksheetGrid } from './xlsx/grid.ts';
import { type Layout, locate, newWorkbook } from './xlsx/layout.ts';
import { linksOf } from './xlsx/links.ts';
import { dropStaleResults } from './xlsx/stale-results.ts';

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
    async open(bytes, _isCutShort, lastTitles = {}): Promise<Document> {
      const isNew = !bytes.length;
      const book = readBook(isNew ? await newWorkbook(layouts) : bytes);
      const grids = gridsOf(book, layouts, lastTitles);
      const [main, ...others] = grids as [WorksheetGrid, ...WorksheetGrid[]];
      return {
        main,
        shiftsFormulas: true,
        lists: new Map(others.map((grid, i) => [lists[i]?.name ?? '', grid])),
        titles: Object.fromEntries(layouts.map(({ title }, i) => [title, grids[i]?.sheet.title ?? title])),
        isAnswered: (row) => !tellsOfFailure(main.get(row, 'error')),
        async save() {
          const edited = grids.filter(({ isEdited }) => isEdited).map(({ sheet }) => sheet);
          if (!isNew && !edited.length) return undefined;
          dropStaleResults(book, edited);
          return book.save();
        },
      };
    },
  };
}

function readBook(bytes: Uint8Array): Book {
  try {
    const book = new Book(bytes);
    // This reads every part that a new row may change, so damage is found before a question is paid for.
    linksOf(book);
    return book;
  } catch (cause) {
    throw damaged(cause);
  }
}

function damaged(cause: unknown): Error {
  return new Error('it is not a workbook, or it is damaged or has a password', { cause });
}

function gridsOf(book: Book, layouts: Layout[], lastTitles: Titles): WorksheetGrid[] {
  const lastTitleOf = ({ title }: Layout): string => (Object.hasOwn(lastTitles, title) && lastTitles[title]) || title;
  const grids: WorksheetGrid[] = [];
  for (const [i, layout] of layouts.entries()) {
    // Two lists may have the same columns.
    const later = layouts.slice(i + 1).map(lastTitleOf);
    const others = [
      ...grids.map(({ sheet }) => sheet),
      ...book.worksheets.filter(({ title }) => later.includes(title)),
    ];
    try {
      grids.push(new WorksheetGrid(book, locate(book, layout, lastTitleOf(layout), others), layout));
    } catch (error) {
      // Rows are parsed when they are first read.
      throw error instanceof XmlError ? damaged(error) : error;
    }
  }
  return grids;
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
