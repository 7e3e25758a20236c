// The order in which a table's rows are shown and checked.
import { markOf } from '../../../batch/values.ts';
import type { Row } from '../../table/table.ts';
import { needsLook, type Value } from '../../table/values.ts';

export interface Place<AnyRow> {
  row: AnyRow;
  value: Value;
}

/** Rows with a marked value, then those that failed, then the rest. A row stays in its place when it is checked. */
export function doubtfulFirst<AnyRow extends Row>(rows: AnyRow[]): AnyRow[] {
  const rankOf = ({ values, answer, last }: Row): number => {
    if (values.some(markOf)) return 0;
    return !answer && last?.error && last.error.code !== 'canceled' ? 1 : 2;
  };
  return [0, 1, 2].flatMap((rank) => rows.filter((row) => rankOf(row) === rank));
}

/** The next value that needs a look after the one `from`, going round at the end. It is never that one itself. */
export function nextToCheck<AnyRow extends Row>(rows: AnyRow[], from?: Place<AnyRow>): Place<AnyRow> | undefined {
  const all = rows.flatMap((row) => row.values.map((value) => ({ row, value })));
  const at = all.findIndex(({ value }) => value === from?.value);
  return [...all.slice(at + 1), ...all.slice(0, Math.max(at, 0))].find(({ value }) => needsLook(value));
}
