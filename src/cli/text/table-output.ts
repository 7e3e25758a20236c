// Tables as CSV, and as a workbook.
import { lstat, writeFile } from 'node:fs/promises';
import { stringify } from 'csv-stringify/sync';
import { MurError, messageOf, systemCode } from '../../base/errors.ts';
import { printable } from '../../base/text.ts';
import { textOf as csvText } from '../../batch/formats/csv.ts';
import { widthOf } from '../../media/lines/tables/written.ts';
import { typedTables } from './typed-cells.ts';

export interface FoundTable {
  rows: string[][];
  hasHeader: boolean;
}

/** A signed number or a lone dash, which no spreadsheet runs as a formula. */
const SIGNED = /^[-+] ?(?:\p{Sc} ?)?(?:\d[\d.,' ]*(?:[%\p{Sc}]|[A-Z]{3})?)?$/u;
const COLUMN_WIDTH = { least: 11, most: 60 };

export function csvOf({ rows }: FoundTable): string {
  return stringify(rows.map((cells) => cells.map((text) => (SIGNED.test(text) ? text : csvText(text)))));
}

/** Called before the reading, which may take minutes. */
export async function refuseExisting(path: string): Promise<void> {
  if (await lstat(path).catch(() => undefined)) throw exists(path);
}

/** `files` has the tables of each file. */
export async function writeWorkbook(path: string, files: FoundTable[][]): Promise<void> {
  const [{ writeXlsx }, { HEADING }] = await Promise.all([
    import('hucre/xlsx'),
    import('../../batch/formats/xlsx/layout.ts'),
  ]);
  const typed = files.flatMap((tables) => typedTables(tables.map(({ rows }) => rows.map((row) => row.map(printable)))));
  const sheets = files.flat().map(({ rows, hasHeader }, n) => {
    const cells = (typed[n] ?? []).flatMap((row, y) =>
      row.flatMap(({ value, format }, x) => {
        const isHeading = hasHeader && y === 0;
        const style = isHeading ? HEADING : format ? { numFmt: format } : undefined;
        const cell = { value: isHeading ? printable(rows[0]?.[x] ?? '') : value, style };
        return value === '' ? [] : [[`${y},${x}`, cell] as const];
      }),
    );
    const columns = (rows[0] ?? []).map((_, x) => {
      const widest = rows.reduce((most, row) => Math.max(most, widthOf(row[x] ?? '') + 2), COLUMN_WIDTH.least);
      return { width: Math.min(widest, COLUMN_WIDTH.most) };
    });
    return {
      name: `Table ${n + 1}`,
      rows: [],
      cells: new Map(cells),
      columns,
      ...(hasHeader && { freezePane: { rows: 1 } }),
    };
  });
  await writeFile(path, await writeXlsx({ sheets }), { flag: 'wx' }).catch((cause: unknown) => {
    if (systemCode(cause) === 'EEXIST') throw exists(path);
    const problem = `Cannot write ${path} (${systemCode(cause) ?? messageOf(cause)}).`;
    throw new MurError('usage', problem, 'Give --out a file in a folder that you can write to.', { cause });
  });
}

function exists(path: string): MurError {
  return new MurError('usage', `${path} exists already, and is never replaced.`, 'Give --out another name.');
}
