// What a search did not look into, so that "nothing found" is not taken for "not there".
import { basename, extname } from 'node:path';
import { count } from '../base/format.ts';

const MAX_KINDS = 12;

/** A line for the files that are no pictures, by kind, and one for the hidden entries. */
export function describePassedOver(names: string[], hidden: number): string[] {
  const byKind = new Map<string, string[]>();
  for (const name of names) {
    const kind = extname(name).toLowerCase() || 'without an extension';
    if (!byKind.get(kind)?.push(name)) byKind.set(kind, [name]);
  }
  const kinds = [...byKind]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(
      ([kind, [first = '', ...rest]]) => `${rest.length + 1} ${kind} (${basename(first)}${rest.length ? ', …' : ''})`,
    );
  const listed = kinds.length > MAX_KINDS ? [...kinds.slice(0, MAX_KINDS), 'and other kinds'] : kinds;
  return [
    ...(names.length
      ? [`Passed over ${count(names.length, 'file')} of kinds that are not searched: ${listed.join(', ')}.`]
      : []),
    ...(hidden ? [`Passed over ${hidden} hidden ${hidden === 1 ? 'file or folder' : 'files or folders'}.`] : []),
  ];
}
