import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expandTilde } from '../base/home.ts';

const MAX_LINKS = 40;

/** A path as terminals drop it and people type it, made plain. It may still be relative. */
export function plainPath(written: string): string {
  const [, , quoted] = /^(["'])(.*)\1$/s.exec(written.trim()) ?? [];
  const path = quoted?.replaceAll(`'\\''`, "'") ?? written.trim().replace(/\\(.)/gs, '$1');
  if (!/^file:\/\//i.test(path)) return expandTilde(path);
  try {
    return fileURLToPath(path);
  } catch {
    return path.slice('file://'.length);
  }
}

/** Where a path really leads. It need not exist, so the answer for a missing file looks like any other. */
export async function followLinks(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real || dirname(path) === path) return real ?? path;
  const folder = await followLinks(dirname(path), links);
  const entry = join(folder, basename(path));
  const target = links < MAX_LINKS ? await readlink(entry).catch(() => undefined) : undefined;
  return target ? followLinks(resolve(folder, target), links + 1) : entry;
}

export function isWithin(path: string, folder: string): boolean {
  return !/^\.\.(\/|$)/.test(relative(folder, path));
}

/** Equal for names that look alike. macOS decomposes accents, and puts U+202F into the names of screenshots. */
export function normalizedName(name: string): string {
  return name.normalize('NFC').replace(/\s/g, ' ').replaceAll('\\', '');
}
