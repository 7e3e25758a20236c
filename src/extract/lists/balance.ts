// Tells a statement's columns by its running balance, which falls by what is paid out in every language.
import { numberOf } from '../numbers.ts';
import { numbersOf, type Row } from './rows.ts';
import { type Role, roleOf } from './vocabulary.ts';

/** Columns. A statement may have nothing paid in, or nothing paid out. */
interface Reading {
  balance: number;
  debit?: number;
  credit?: number;
}

/** The amounts of a row, by column. */
type Amounts = (number | undefined)[];

/** A statement's amounts are in its last columns of numbers. */
const MAX_COLUMNS = 4;
/** Of the changes of the balance, the share that must be explained. OCR misreads some. */
const MIN_SHARE = 0.75;
const HALF_CENT = 0.005;

/** The role of each column: that of its heading, or else what the balance shows. */
export function rolesOf(headings: string[], rows: Row[]): (Role | undefined)[] {
  const roles = headings.map(roleOf);
  if (roles.includes('debit') && roles.includes('credit')) return roles;
  const amounts = rows.map(({ cells, page }) =>
    cells.map(({ text }) => {
      const [number] = /\p{L}{4}/u.test(text) ? [] : numbersOf(text, page);
      return number && numberOf(number);
    }),
  );
  const numeric = [...roles.keys()].filter((column) => amounts.some((row) => row[column] !== undefined));
  const mayBe = (role: Role): number[] => numeric.slice(-MAX_COLUMNS).filter((it) => (roles[it] ?? role) === role);
  const readings = mayBe('balance').flatMap((balance) => {
    // Without a heading that says so, one column that adds up may be any running total.
    const isHeaded = roles[balance] === 'balance';
    const choices = (role: Role): (number | undefined)[] => [
      ...mayBe(role).filter((column) => column !== balance),
      ...(isHeaded ? [undefined] : []),
    ];
    return choices('debit')
      .flatMap((debit) => choices('credit').flatMap((credit) => (debit === credit ? [] : { balance, debit, credit })))
      .map((reading) => ({
        ...reading,
        // The newest entry may come first.
        score: Math.max(explained(amounts, reading), explained(amounts.toReversed(), reading)),
      }))
      .filter(({ score }) => score >= (isHeaded ? 1 : 2));
  });
  const top = Math.max(...readings.map(({ score }) => score));
  const best = readings.filter(({ score }) => score === top);
  const shown = (column: number): Role | undefined =>
    (['balance', 'debit', 'credit'] as const).find((role) => best.length && best.every((it) => it[role] === column));
  return roles.map((role, column) => role ?? shown(column));
}

/** How many changes of the balance the reading explains, or 0 if too few. Some banks print only a day's last balance. */
function explained(rows: Amounts[], { balance, debit = -1, credit = -1 }: Reading): number {
  let [changes, matches, moved] = [0, 0, 0];
  let before: number | undefined;
  for (const row of rows) {
    moved += Math.abs(row[credit] ?? 0) - Math.abs(row[debit] ?? 0);
    const after = row[balance];
    if (after === undefined) continue;
    if (before !== undefined && after !== before) {
      changes++;
      if (Math.abs(after - before - moved) < HALF_CENT) matches++;
    }
    [before, moved] = [after, 0];
  }
  return matches >= MIN_SHARE * changes ? matches : 0;
}
