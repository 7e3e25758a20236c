// Opens a path that a user gave, which may lead into a file.
import { innerReadingOf } from '../files/identity.ts';
import type { SizeLimit } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import { type Opened, openFile, readWhole } from './read.ts';

/** Throws `Unshowable`. */
export async function openPath(path: string): Promise<Opened> {
  if (/^https?:\/\//i.test(path)) throw new Unshowable('not-found', 'This is a URL. Download it, and give the file.');
  if (/^rtsps?:\/\//i.test(path)) {
    throw new Unshowable(
      'not-found',
      'This is a live stream, not a file. To watch it, see: mur agent watch add --help',
    );
  }
  const reading = innerReadingOf(path);
  return reading
    ? (await import('./children.ts')).readInner(await openFile(reading.outer), reading.inner)
    : openFile(path);
}

export async function readPath(path: string, limit?: SizeLimit): Promise<Buffer> {
  return readWhole(await openPath(path), limit);
}
