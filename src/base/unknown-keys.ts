// Keys that nothing reads, and the ones that were probably meant.
import { closest, distance } from 'fastest-levenshtein';

/** A list of keys that is too long to write as an array. */
export const keyList = (words: string): string[] => words.split(/\s+/);

export type KeyPath = readonly PropertyKey[];

export interface UnknownKey {
  path: KeyPath;
  value: unknown;
  /** The path of the key that it is probably a slip for, with `*` for any name or index. */
  meant?: string;
  /** A sentence that names the nearest right key. */
  hint: string;
}

/** `base-url` and `baseUrl` are spellings of `base_url`. */
const letters = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

export function nearestKey(key: string, known: readonly string[]): string {
  const spellings = known.map(letters);
  return known[spellings.indexOf(closest(letters(key), spellings))] ?? '';
}

/** Whether `key` is `known` but for a few letters. Two swapped letters count as two. */
export function isSlipFor(key: string, known: string): boolean {
  const [a, b] = [letters(key), letters(known)];
  const longer = Math.max(a.length, b.length);
  return distance(a, b) <= (longer < 4 ? 1 : Math.max(2, Math.floor(longer / 4)));
}
