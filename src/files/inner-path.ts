// The path of a file inside a file, such as `mail.eml!/scan.pdf`.
import { baseName } from '../base/format.ts';

const SEPARATOR = '!/';

export function innerPath(outer: string, inner: string): string {
  return outer + SEPARATOR + inner;
}

/** Each way to read a path as a file and a name inside it, the shortest file first. A folder's name may end in `!` too. */
export function innerReadings(path: string): { outer: string; inner: string }[] {
  return [...path.matchAll(new RegExp(SEPARATOR, 'g'))].map(({ index }) => ({
    outer: path.slice(0, index),
    inner: path.slice(index + SEPARATOR.length),
  }));
}

/** Without its folder. A file inside another keeps the name of that. */
export function shortName(path: string): string {
  const reading = innerReadings(path).find(({ outer }) => /\.\w+$/.test(outer));
  return reading ? innerPath(baseName(reading.outer), reading.inner) : baseName(path);
}

/** The name that a receipt has when the file `from`, which it is of or inside, is called `to`. */
export function rebased(name: string, from: string, to: string): string {
  return name.startsWith(from + SEPARATOR) ? to + name.slice(from.length) : to;
}
