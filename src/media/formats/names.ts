// The names of files inside files. They come from strangers, and go into receipts, prompts and paths.
import { posix } from 'node:path';
import { printable } from '../../base/text.ts';

/** One line, without the `!/` that separates a file from the one around it. */
export function safeName(name: string): string {
  return printable(name).replace(/\s/g, ' ').replaceAll('!/', '_/').normalize('NFC').trim();
}

/** Gives a function that makes each name safe and unlike those before it: `scan.pdf`, `scan (2).pdf`. */
export function uniqueNames(): (name: string) => string {
  const copies = new Map<string, number>();
  return (wanted) => {
    const first = safeName(wanted) || 'unnamed';
    const extension = posix.extname(first);
    const stem = first.slice(0, first.length - extension.length);
    let [name, copy] = [first, copies.get(first) ?? 1];
    while (copies.has(name)) name = `${stem} (${++copy})${extension}`;
    copies.set(name, 1).set(first, copy);
    return name;
  };
}
