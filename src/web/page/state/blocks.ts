// The conversation as it is drawn: its turns, and its tables in the place of their rows' turns.
import type { Corrections, StoredTable, TurnSteps } from '../../api.ts';
import { columnsOf } from '../../fields.ts';
import { type Table, tableOf, tableOfTurn } from '../../table/table.ts';

/** A turn that asks for fields has a `table` of one row. */
export type Block<Turn> =
  | { id: string; turn: Turn; table?: Table<Turn>; isReplaced: boolean }
  | { id: string; turn?: undefined; table: Table<Turn> };

export function blocksOf<Turn extends TurnSteps>(
  turns: Turn[],
  tables: StoredTable[],
  corrections: Record<string, Corrections>,
): Block<Turn>[] {
  const tablesByRow = new Map(tables.flatMap((table) => table.rows.map(({ id }) => [id, table])));
  const tableWith = (turn?: Turn): StoredTable | undefined => tablesByRow.get(turn?.rowId ?? '');
  // A table stands where its first turn does. One that has no turn left stands last.
  const ordered = new Set([...turns.map((turn) => tableWith(turn) ?? turn), ...tables]);
  const replaced = new Set(turns.filter((_, i) => turns[i + 1]?.isRetry && !tableWith(turns[i + 1])));
  return [...ordered].map((it) => {
    if ('rows' in it) return { id: it.id, table: tableOf(it, turns, corrections) };
    const table = columnsOf(it.schema).length ? tableOfTurn(it, corrections) : undefined;
    return { id: it.id, turn: it, table, isReplaced: replaced.has(it) };
  });
}
