// Which columns of a table are a field's own.
import { type Role, roleOf, wordsIn } from './vocabulary.ts';

/** A field may also stand under these. A `price` may be that of one piece, or of the line. */
const RELATED: Partial<Record<Role, Role[]>> = {
  price: ['amount', 'price', 'unitPrice'],
  unitPrice: ['unitPrice', 'price'],
  amount: ['amount', 'price', 'debit', 'credit'],
};

/**
 * The likeliest first. None, if no column is known to mean the field. `siblings` are the list's other fields, and
 * `known` the roles of the columns.
 */
export function columnsOf(
  name: string,
  headings: string[],
  siblings: string[] = [],
  known: (Role | undefined)[] = headings.map(roleOf),
): number[] {
  const where = (test: (heading: string, role?: Role) => boolean): number[] =>
    [...headings.keys()].filter((column) => test(headings[column] ?? '', known[column]));
  const words = wordsIn(name);
  const same = where((heading) => words !== '' && wordsIn(heading) === words);
  if (same.length) return same;

  const role = roleOf(name);
  const isFree = (heading: string): boolean => !siblings.some((other) => wordsIn(other) === wordsIn(heading));
  const hasWords = (heading: string): boolean =>
    words.split(' ').every((it) => wordsIn(heading).split(' ').includes(it));
  const named = where((heading) => isFree(heading) && hasWords(heading) && (!role || roleOf(heading) === role));
  if (!role) return named;
  const withRole = (wanted: Role): number[] => where((heading, its) => isFree(heading) && its === wanted);
  // Beside a count or a line's total, a price is that of one piece.
  const isOfOne = role === 'price' && siblings.some((other) => ['quantity', 'amount'].includes(roleOf(other) ?? ''));
  const roles: Role[] = isOfOne ? ['unitPrice', 'price', 'amount'] : (RELATED[role] ?? [role]);
  const related = role === 'amount' && withRole(role).length ? [role] : roles;
  // Of several amounts, the line's total comes last.
  const ordered = related.flatMap((it) =>
    it === 'amount' || (it === 'price' && !isOfOne) ? withRole(it).reverse() : withRole(it),
  );
  return [...new Set(role === 'price' ? [...ordered, ...named] : [...named, ...ordered])];
}
