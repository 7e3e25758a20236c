// A table that goes on over pages is one table.
import type { Region } from '../image/geometry.ts';
import type { Cell, Table } from '../media/lines/tables/index.ts';
import { folded } from './folded.ts';

/** The part of a table that is on one page. */
export interface TablePart<Page> {
  page: Page;
  table: Table;
}

/** Groups the tables of a file's pages, which come in order. Each group is one table. */
export function joinTables<Page extends { page: number }>(
  pages: Page[],
  tablesOn: (page: Page) => Table[],
): TablePart<Page>[][] {
  const groups: TablePart<Page>[][] = [];
  for (const page of pages) {
    for (const [i, table] of tablesOn(page).entries()) {
      const group = groups.at(-1) ?? [];
      const [first, last] = [group[0], group.at(-1)];
      const isNext = i === 0 && last?.page.page === page.page - 1;
      if (isNext && first && continues(first.table, table)) group.push({ page, table });
      else groups.push([{ page, table }]);
    }
  }
  return groups;
}

/** The rows of all parts, with the header only once. */
export function joinedRows(parts: TablePart<unknown>[]): Cell[][] {
  return parts.flatMap(({ table }, i) => (i > 0 && table.hasHeader ? table.rows.slice(1) : table.rows));
}

/** It repeats the header, or has none and the same columns. */
function continues(first: Table, next: Table): boolean {
  const [above = [], below = []] = [first.rows[0], next.rows[0]];
  if (next.carriedHeadings) return true;
  if (above.length !== below.length) return false;
  if (next.hasHeader) return headingsOf(above) === headingsOf(below);
  const cellsAt = ({ rows }: Table, column: number): Region[] => rows.flatMap((cells) => cells[column]?.box ?? []);
  const meets = (a: Region, b: Region): boolean => a.x < b.x + b.width && b.x < a.x + a.width;
  return below.every(({ box }, column) => cellsAt(first, column).some((other) => meets(box, other)));
}

function headingsOf(cells: Cell[]): string {
  return cells.map(({ text }) => folded(text).replace(/[^\p{L}\d]/gu, '')).join();
}
