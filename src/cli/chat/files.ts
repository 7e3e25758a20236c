// The files that a person attaches: dropped, named after `/image`, or marked with `@`.
import { type Stats, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { plainPath } from '../../access/paths.ts';
import { MurError } from '../../base/errors.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../image/limits.ts';
import { readPath } from '../../media/open-path.ts';
import { PAGES_FORM, parsePages } from '../../media/page-ranges.ts';
import type { OutgoingFile } from '../../transport/client/file-parts.ts';

const MAX_LENGTH = 1024 * MAX_PICTURES_A_MESSAGE;
const SEARCH_MS = 10_000;
/** Not `\s`, since macOS has U+202F in the names of screenshots. */
const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^ \t\r\n'"\\])+/g;
const MARKED = /(?<=^|[\s(])@("[^"\n]+"|(?:\\.|[^ \t\r\n\\])+)/g;
const PAGES_AT_END = / (?:(?:--)?pages?[ =] *)?(\d[\d,–-]*(?:(?<=,) [\d,–-]+)*)$/;

/** The files, when the text is nothing but paths to them. A terminal quotes or escapes those in a way of its own. */
export function droppedFiles(text: string): OutgoingFile[] {
  if (text.length > MAX_LENGTH) return [];
  const paths = readingsOf(text).find((reading) => reading.every((path) => isAbsolute(path) && isFile(path)));
  return (paths ?? []).map(fileAt);
}

/** The files that a message names as `@path`. Pasted words may be a stranger's, and so attach nothing. */
export function markedFiles(text: string, pastes: string[]): OutgoingFile[] {
  const typed = [...text.matchAll(MARKED)].filter(([mark]) => !pastes.some((pasted) => pasted.includes(mark)));
  const paths = typed.flatMap(
    ([, word = '']) => [word, word.replace(/[.,;:?!)]+$/, '')].map(plainPath).find(isFile) ?? [],
  );
  return [...new Set(paths.map((path) => resolve(path)))].map(fileAt);
}

/** What `/image` takes: paths and patterns, and then a list of pages. A file's own name counts first. */
export async function namedFiles(written: string): Promise<OutgoingFile[]> {
  if (!written) throw new MurError('usage', 'Name a file: /image PATH');
  const plain = readingsOf(written).find((reading) => reading.every(isFile));
  const listed = plain ? undefined : PAGES_AT_END.exec(written);
  const pages = listed?.[1] ? parsePages(listed[1]) : undefined;
  if (listed && !pages) throw new MurError('usage', PAGES_FORM);
  const paths = plain ?? (await pathsIn(written.slice(0, listed?.index)));
  if (paths.length > MAX_PICTURES_A_MESSAGE) {
    const cause = `That is ${paths.length} files, and a message takes ${MAX_PICTURES_A_MESSAGE}.`;
    throw new MurError('usage', cause, 'For more, use: mur look QUESTION FOLDER --each');
  }
  return paths.map((path) => ({ ...fileAt(path), view: pages && { pages } }));
}

async function pathsIn(written: string): Promise<string[]> {
  let missing = written;
  for (const reading of readingsOf(written)) {
    const found = await Promise.all(reading.map(matchesOf));
    if (found.every((paths) => paths.length)) return [...new Set(found.flat())];
    // Where no word is a file, they may be one name with spaces.
    if (found.some((paths) => paths.length)) missing = reading[found.findIndex((paths) => !paths.length)] ?? written;
  }
  if (!statOf(plainPath(missing))?.isDirectory()) throw new MurError('usage', `There is no file ${missing}.`);
  throw new MurError('usage', `${missing} is a folder.`, `For all its files: /image ${missing.replace(/\/$/, '')}/*`);
}

async function matchesOf(pattern: string): Promise<string[]> {
  if (isFile(pattern)) return [pattern];
  if (!isDynamicPattern(pattern)) return [];
  const signal = AbortSignal.timeout(SEARCH_MS);
  const paths = await glob(pattern, { absolute: true, expandDirectories: false, signal });
  if (signal.aborted) throw new MurError('usage', `Searching for ${pattern} takes too long.`, 'Name a smaller folder.');
  return paths.sort(new Intl.Collator('en', { numeric: true }).compare);
}

/** As one path, as a path a line, and as a shell's words. */
function readingsOf(text: string): string[][] {
  const readings = [[text], text.trim().split(/[\r\n]+/), text.match(WORD) ?? [text]];
  return readings.map((words) => words.map(plainPath));
}

function fileAt(path: string): OutgoingFile {
  return { name: resolve(path), read: (limit) => readPath(path, limit) };
}

function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

/** Any text may be tried, such as one that is too long for a path. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
