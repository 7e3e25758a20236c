// The search index in text.db: which content each file has, and the lines of that content's pages.
import { installedReader } from '../../engine/reader/index.ts';
import { textCache } from '../cache.ts';
import type { PageLines } from '../result.ts';
import { compact, firstSightings, type Hit, hitsIn } from './match.ts';
import type { Walk, WalkedFile } from './walk.ts';

/** The hash of each walked file that is indexed as it is now; `null` for one that is no picture. Drops those gone. */
export function indexedFiles({ files, roots }: Walk): Map<string, string | null> {
  const versions = new Map(files.map(({ path, version }) => [path, version]));
  const single = files.filter(({ path }) => !roots.some((root) => path.startsWith(root)));
  // One JSON text crosses from SQLite several times faster than its rows would.
  const rows = textCache.read((db): [path: string, version: string, sha256: string | null][] => {
    const query = db.prepare(`SELECT json_group_array(json_array(path, version, sha256)) AS json FROM files
      WHERE path >= ?1 AND path <= ?2 AND (sha256 IS NULL OR sha256 IN (${currentDocuments()}))`);
    const ranges = [...roots.map((root) => [root, `${root}\u{10ffff}`]), ...single.map(({ path }) => [path, path])];
    return ranges.flatMap((range) => JSON.parse(query.get(...range).json));
  });
  const gone = rows?.filter(([path]) => !versions.has(path)) ?? [];
  if (gone.length) {
    textCache.write((db) => {
      for (const [path] of gone) db.prepare('DELETE FROM files WHERE path = ?').run(path);
    });
  }
  const unchanged = rows?.filter(([path, version]) => versions.get(path) === version);
  return new Map(unchanged?.map(([path, , sha256]) => [path, sha256]));
}

/** The pages that may hold the query, by the hash of their document. */
export function candidatePages(query: string): Map<string, number[]> {
  const rows = textCache.read((db) =>
    db.prepare('SELECT sha256, page FROM pages WHERE instr(compact, ?) ORDER BY page').all(compact(query)),
  );
  const pages = new Map<string, number[]>();
  for (const { sha256, page } of rows ?? []) {
    if (!pages.get(sha256)?.push(page)) pages.set(sha256, [page]);
  }
  return pages;
}

/** `undefined` when one of the pages has been deleted meanwhile. */
export function indexedHits(query: string, sha256: string, pages: number[] = []): Hit[] | undefined {
  const hits: Hit[] = [];
  for (const page of pages) {
    const row = textCache.read((db) =>
      db.prepare('SELECT lines, at FROM pages WHERE sha256 = ? AND page = ?').get(sha256, page),
    );
    if (!row) return undefined;
    hits.push(...hitsIn({ page, at: row.at ?? undefined, lines: JSON.parse(row.lines) }, query));
  }
  return firstSightings(hits);
}

export function indexedPages(sha256: string): number[] {
  const rows = textCache.read((db) => db.prepare('SELECT page FROM pages WHERE sha256 = ? ORDER BY page').all(sha256));
  return rows?.map(({ page }) => page) ?? [];
}

export function hasDocument(sha256: string): boolean {
  return Boolean(textCache.read((db) => db.prepare(`${currentDocuments()} AND sha256 = ?`).get(sha256)));
}

export function addPage(sha256: string, { page, at, lines }: PageLines): void {
  const text = compact(lines.map(({ text }) => text).join(''));
  const json = JSON.stringify(lines.map(({ text, box }) => ({ text, box })));
  textCache.write((db) =>
    db.prepare('REPLACE INTO pages VALUES (?, ?, ?, ?, ?)').run(sha256, page, text, json, at ?? null),
  );
}

/** It counts only if all of its `pages` are there. */
export function addDocument(sha256: string, pages: number, by: PageLines['by']): void {
  const sql = 'REPLACE INTO documents SELECT ?1, ?2 WHERE (SELECT count(*) FROM pages WHERE sha256 = ?1) = ?3';
  textCache.write((db) => db.prepare(sql).run(sha256, by, pages));
}

export function addFile({ path, version }: WalkedFile, sha256: string | null): void {
  textCache.write((db) => db.prepare('REPLACE INTO files VALUES (?, ?, ?)').run(path, version, sha256));
}

/** What Tesseract read is read again once the better reader is there. */
function currentDocuments(): string {
  return `SELECT sha256 FROM documents WHERE ${installedReader() === 'ppocr' ? "by != 'tesseract'" : 'true'}`;
}
