// The pages in text.db, and the two full-text indexes that find them.

import { textCache } from '../text/cache.ts';
import type { TextLine } from '../text/result.ts';
import { firstAppearances, type Hit, hitsIn, indexForm, type SearchedPage } from './match.ts';

export interface IndexedPage extends SearchedPage {
  /** It can be shown as a picture. */
  isDrawn: boolean;
}

/** What is searched of a page. It is made by the caller, so that `find` need not load the stemmer. */
export interface PageEntry extends IndexedPage {
  sha256: string;
  /** From 1, through the pages of a file and then those of the files inside it. */
  index: number;
  digest: string;
  terms: string[];
}

export interface PageKey {
  id: number;
  sha256: string;
}

/** The `index` of a picture's description, which only `--scenes` searches. */
export const SCENE = 0;
/** More of a query's trigrams would narrow nothing down. */
const MAX_TRIGRAMS = 24;

/** One statement inserts them all, since FTS5 writes a new segment for each statement, and later merges those. */
export function addPages(pages: PageEntry[]): boolean {
  const distinct = new Map(pages.map((page) => [`${page.sha256} ${page.index}`, page]));
  return textCache.add((db) => {
    const rows = [...distinct.values()].filter(({ sha256, index, digest }) => {
      const stored = db.prepare('SELECT id, digest FROM pages WHERE sha256 = ? AND page = ?').get(sha256, index);
      // A file with one bad page is read at each search.
      if (stored?.digest === digest) return false;
      if (stored) db.prepare('DELETE FROM pages WHERE id = ?').run(stored.id);
      return true;
    });
    const values = rows.map(() => '(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)').join();
    if (values) db.prepare(`INSERT INTO pages VALUES ${values}`).run(...rows.flatMap(columnsOf));
  });
}

function columnsOf({
  sha256,
  index,
  digest,
  inner,
  page,
  at,
  isDrawn,
  terms,
  lines,
}: PageEntry): (string | number | null)[] {
  const compact = index === SCENE ? '' : indexForm(lines.map(({ text }) => text).join(''));
  const json = JSON.stringify(lines.map(({ text, box }) => ({ text, box })));
  return [sha256, index, digest, inner ?? null, page, at ?? null, Number(isDrawn), compact, terms.join(' '), json];
}

/** `undefined` when it has been deleted meanwhile. */
export function pageById(id: number): IndexedPage | undefined {
  return textCache.read((db) => {
    const row = db.prepare('SELECT inner_path, number, at, is_drawn, lines FROM pages WHERE id = ?').get(id);
    if (!row) return undefined;
    const lines: TextLine[] = JSON.parse(row.lines);
    const place = { inner: row.inner_path ?? undefined, page: row.number, at: row.at ?? undefined };
    return { ...place, isDrawn: Boolean(row.is_drawn), lines };
  });
}

export function pageIdsOf(sha256: string): number[] {
  const sql = `SELECT id FROM pages WHERE sha256 = ? AND page != ${SCENE} ORDER BY page`;
  return textCache.read((db) => db.prepare(sql).all(sha256))?.map(({ id }) => id) ?? [];
}

/** Whether these documents have more letters than this. It stops counting there. */
export function hasMoreLetters(hashes: string[], most: number): boolean {
  const sql = 'SELECT length(compact) AS letters FROM json_each(?) CROSS JOIN pages ON sha256 = value';
  let room = most;
  textCache.read((db) => {
    for (const { letters } of db.prepare(sql).iterate(JSON.stringify(hashes))) {
      room -= letters;
      if (room < 0) break;
    }
  });
  return room < 0;
}

export function hasScene(sha256: string): boolean {
  const sql = `SELECT 1 FROM pages WHERE sha256 = ? AND page = ${SCENE}`;
  return Boolean(textCache.read((db) => db.prepare(sql).get(sha256)));
}

/** The ids of the pages that may hold the query, by the hash of their document. `undefined` when the index cannot tell. */
export function candidatePages(query: string): Map<string, number[]> | undefined {
  const form = indexForm(query);
  const letters = [...form];
  const trigrams = [...new Set(letters.slice(2).map((_, i) => letters.slice(i, i + 3).join('')))];
  const select = 'SELECT id, sha256 FROM pages WHERE instr(compact, ?)';
  const rows = textCache.read((db) =>
    trigrams.length
      ? db
          .prepare(`${select} AND id IN (SELECT rowid FROM page_trigrams(?)) ORDER BY page`)
          .all(form, trigrams.slice(0, MAX_TRIGRAMS).map(asString).join(' AND '))
      : db.prepare(`${select} ORDER BY page`).all(form),
  );
  // Damage that only this query met has emptied the index.
  if (!rows || !textCache.read((db) => db.prepare('SELECT 1 FROM documents').get())) return undefined;
  const pages = new Map<string, number[]>();
  for (const { sha256, id } of rows) {
    if (!pages.get(sha256)?.push(id)) pages.set(sha256, [id]);
  }
  return pages;
}

/** `undefined` when one of the pages has been deleted meanwhile. */
export function indexedHits(query: string, ids: number[] = []): Hit[] | undefined {
  const hits: Hit[] = [];
  for (const id of ids) {
    const page = pageById(id);
    if (!page) return undefined;
    hits.push(...hitsIn(page, query));
  }
  return firstAppearances(hits);
}

/** Which of the index's pages a search is about. */
export interface Scope {
  hashes: { has(sha256: string): boolean };
  hasScenes: boolean;
}

/** The pages that have any of the terms, best first by BM25. */
export function pagesWithTerms(terms: string[], { hashes, hasScenes }: Scope, limit: number): PageKey[] {
  const sql = `SELECT id, sha256, page FROM (SELECT rowid AS id FROM page_terms(?) ORDER BY rank LIMIT -1)
    CROSS JOIN pages USING (id)`;
  if (!terms.length) return [];
  const best = textCache.read((db) => {
    const keys: PageKey[] = [];
    for (const { id, sha256, page } of db.prepare(sql).iterate([...new Set(terms)].map(asString).join(' OR '))) {
      if (hashes.has(sha256) && (hasScenes || page !== SCENE) && keys.push({ id, sha256 }) === limit) break;
    }
    return keys;
  });
  return best ?? [];
}

/** As a string of an FTS5 query, in which no character has a meaning. */
function asString(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}
