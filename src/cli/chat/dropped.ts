// A terminal gives a dropped file as its path, quoted or escaped in a way of its own.
import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { plainPath } from '../../access/paths.ts';
import { mediaTypeFor, type OutgoingFile } from '../../transport/client/file-parts.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../vision/limits.ts';
import { readPath } from '../../vision/read.ts';

const MAX_LENGTH = 1024 * MAX_PICTURES_A_MESSAGE;
/** Not `\s`, since macOS has U+202F in the names of screenshots. */
const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^ \t\r\n'"\\])+/g;

/** The files, when the text is nothing but paths to them. */
export function filesIn(text: string, { relative = false } = {}): OutgoingFile[] {
  if (text.length > MAX_LENGTH) return [];
  const readings = [[text], text.trim().split(/[\r\n]+/), text.match(WORD) ?? []].map((words) => words.map(plainPath));
  const paths = readings.find((reading) => reading.every((path) => (relative || isAbsolute(path)) && isFile(path)));
  return (paths ?? []).map((path) => ({
    name: resolve(path),
    mediaType: mediaTypeFor(path),
    read: (limit) => readPath(path, limit),
  }));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
