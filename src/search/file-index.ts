// The search index in text.db: which content each file has, and whether all of that is indexed.

import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { chosenLanguages, installedOcr } from '../engine/models/ocr/index.ts';
import { isOnDisk } from '../files/identity.ts';
import type { Walk, WalkedFile } from '../files/walk.ts';
import { activeMasker } from '../media/masker.ts';
import { textCache } from '../text/cache.ts';
import type { PageLines } from '../text/result.ts';

export interface Indexed {
  /** For each walked file, its hash if it is indexed as it is now, or `null` if it is not searched. */
  hashes: (string | null | undefined)[];
  /** The files that were indexed in the walked places, and are no longer there. */
  gone: string[];
}

/** A file that is not indexed whole has no version. */
type FileColumns = [paths: string[], versions: (string | null)[], hashes: (string | null)[]];

/** Not while masking: the index has lost each word's place, and a label above a value may be all that gives it away. */
export function mayUseIndex(): boolean {
  return !activeMasker();
}

/** A file with the gap that the caller `tells` of is left out, so that it is opened and told of at each search. */
export function indexedFiles({ files, roots, missing }: Walk, tells: keyof Gaps): Indexed {
  const indexed: Indexed = { hashes: files.map(() => undefined), gone: [] };
  if (!mayUseIndex()) return indexed;
  const places = new Map<string, number>();
  const single: string[] = [];
  files.forEach(({ path }, place) => {
    places.set(path, place);
    if (!roots.some((root) => path.startsWith(root))) single.push(path);
  });
  const folders = [...roots, ...missing.map((path) => path + sep)];
  const ranges = [...folders.map((it) => [it, `${it}\u{10ffff}`]), ...[...single, ...missing].map((it) => [it, it])];
  for (const [paths, versions, hashes] of filesIn(ranges, tells)) {
    paths.forEach((path, row) => {
      const place = places.get(path);
      if (place === undefined) {
        if (!isOnDisk(path)) indexed.gone.push(path);
      } else if (files[place]?.version === versions[row]) indexed.hashes[place] = hashes[row];
    });
  }
  return indexed;
}

/** For each range of paths. A column as one JSON text crosses from SQLite several times faster than rows would. */
function filesIn(ranges: string[][], tells: keyof Gaps): FileColumns[] {
  const whole = `SELECT 1 FROM documents WHERE documents.sha256 = files.sha256 AND ${isCurrent('?3')} AND ${tells} IS NULL`;
  const sql = `SELECT json_group_array(path) AS paths, json_group_array(sha256) AS hashes,
      json_group_array(iif(sha256 IS NULL OR EXISTS (${whole}), version, NULL)) AS versions
    FROM files WHERE path >= ?1 AND path <= ?2`;
  const ocr = ocrInUse();
  const columns = textCache.read((db) =>
    ranges.map((range): FileColumns => {
      const { paths, versions, hashes } = db.prepare(sql).get(...range, ocr);
      return [JSON.parse(paths), JSON.parse(versions), JSON.parse(hashes)];
    }),
  );
  return columns ?? [];
}

export function removeFiles(paths: string[]): void {
  if (!paths.length) return;
  const hashes = paths.flatMap((path) => hashAt(path) ?? []);
  textCache.write((db) => {
    for (const path of paths) db.prepare('DELETE FROM files WHERE path = ?').run(path);
  });
  forgetUnlessOnDisk(hashes);
}

function hashAt(path: string): string | undefined {
  return textCache.read((db) => db.prepare('SELECT sha256 FROM files WHERE path = ?').get(path)?.sha256) ?? undefined;
}

/** A file that was renamed or copied keeps its text. */
function forgetUnlessOnDisk(hashes: string[]): void {
  textCache.read((db) => {
    const holders = db.prepare('SELECT path FROM files WHERE sha256 = ?');
    textCache.forget(hashes.filter((sha256) => !holders.all(sha256).some(({ path }) => existsSync(path))));
  });
}

/** Why some of a document could not be read; and the same, where that is more than a smudged line. */
export interface Gaps {
  fault?: string;
  loss?: string;
}

/** `undefined` unless it is indexed. */
export function indexedDocument(sha256: string): Gaps | undefined {
  return textCache.read((db) => {
    const row = db.prepare('SELECT by, fault, loss FROM documents WHERE sha256 = ?').get(sha256);
    // To find out how OCR is set up takes longer than to read a short file.
    const dependsOnOcr = row?.fault || row?.by === 'tesseract';
    const sql = (): string => `SELECT 1 FROM documents WHERE ${isCurrent('?2')} AND sha256 = ?1`;
    if (!row || (dependsOnOcr && !db.prepare(sql()).get(sha256, ocrInUse()))) return undefined;
    return { fault: row.fault ?? undefined, loss: row.loss ?? undefined };
  });
}

export interface DocumentEntry extends Gaps {
  sha256: string;
  pages: number;
  by: PageLines['by'];
}

/** Each counts only if all of its `pages` are there. */
export function addDocuments(documents: DocumentEntry[]): void {
  const sql = `REPLACE INTO documents SELECT ?1, ?2, ?4, ?5, ?6
    WHERE (SELECT count(*) FROM pages WHERE sha256 = ?1 AND page > 0) = ?3`;
  textCache.write((db) => {
    for (const { sha256, pages, by, fault, loss } of documents) {
      db.prepare(sql).run(sha256, by, pages, fault ?? null, loss ?? null, fault ? ocrInUse() : null);
    }
  });
}

/** The text of what the file held before is deleted. */
export function addFile({ path, version }: WalkedFile, sha256: string | null): void {
  const before = hashAt(path);
  textCache.write((db) => db.prepare('REPLACE INTO files VALUES (?, ?, ?)').run(path, version, sha256));
  if (before && before !== sha256) forgetUnlessOnDisk([before]);
}

/** For a file that was read outside a search. A later search of its folder then knows whose text to delete. */
export function noteReadFile(name: string, sha256: string): void {
  if (name === '-' || !existsSync(name) || !textCache.exists) return;
  textCache.read((db) => {
    const path = realpathSync.native(name);
    const isCached = db.prepare('SELECT 1 FROM prints WHERE sha256 = ?').get(sha256);
    // No file has this version, so a search still indexes it.
    if (isCached && hashAt(path) !== sha256) addFile({ name, path, version: '' }, sha256);
  });
}

/**
 * What Tesseract read is read again once PP-OCR is installed, and a document with a fault once OCR is set up otherwise.
 * `ocr` is the parameter that holds `ocrInUse()`.
 */
function isCurrent(ocr: string): string {
  return `${installedOcr() === 'ppocr' ? "by != 'tesseract'" : 'true'} AND (fault IS NULL OR ocr = ${ocr})`;
}

function ocrInUse(): string {
  return [installedOcr(), ...chosenLanguages()].join();
}
