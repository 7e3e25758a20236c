// How a file is recognised: by its path, by a version that is cheap to get, and by the hash of its content.

import { createHash } from 'node:crypto';
import { existsSync, realpathSync, type Stats, statSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { innerPath, innerReadings } from './inner-path.ts';

export interface FileIdentity {
  /** Absent where the file could not be read. */
  sha256?: string | null;
  /** While this stays the same, the file need not be hashed again. */
  version?: string | null;
}

/** The same for `a.jpg`, `./a.jpg` and its full path, also through a link to its folder. */
export function fullPath(file: string): string {
  const reading = innerReadingOf(file);
  if (reading) return innerPath(fullPath(reading.outer), reading.inner);
  try {
    return join(realpathSync.native(dirname(file)), basename(file));
  } catch {
    return resolve(file);
  }
}

/** Changes when the file at a path does. The device is left out, since its number can change with each mount. */
export function versionOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  // A template would keep all its pieces in memory, for each file of a walk.
  return [ino, size, mtimeMs, ctimeMs].join(' ');
}

/** Hashes the file only if its version is not that of `known`. */
export async function identify(file: FileHandle, known?: FileIdentity): Promise<FileIdentity> {
  const version = versionOf(await file.stat());
  if (version === known?.version) return { version, sha256: known.sha256 };
  return { version, sha256: await sha256Of(file.createReadStream({ autoClose: false })) };
}

export async function sha256Of(chunks: AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** The file on disk that a path leads into, unless the path exists itself. */
export function innerReadingOf(path: string): { outer: string; inner: string } | undefined {
  return innerReadings(path).find(({ outer }) => !existsSync(path) && existsSync(outer) && statSync(outer).isFile());
}

/** A file inside another counts as there while that one is. */
export function isOnDisk(path: string): boolean {
  return existsSync(innerReadingOf(path)?.outer ?? path);
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
