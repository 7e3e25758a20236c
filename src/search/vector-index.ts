// The vectors in text.db. Those of a text's passages lie end to end, under the hash of its file.
import { textCache } from '../text/cache.ts';
import { SCENE } from './page-index.ts';
import { digestOf } from './page-text.ts';

/** A row costs more to fetch from SQLite than its vectors do to compare, so this many pages' come as one blob. */
const PAGES_A_READ = 256;

/** Without a hash, or from a file with a password, its vectors are never stored. */
export interface OwnedText {
  text: string;
  sha256?: string;
  isProtected?: boolean;
}

/** The page's vectors are those from `start` to `end` of `data`. */
type OnVectors = (id: number, data: Int8Array, start: number, end: number) => void;

/** Goes through the indexed pages of these files. Gives the ids of those that have no vectors yet. */
export function scanVectors(hashes: string[], hasScenes: boolean, onVectors: OnVectors): number[] {
  const listing = `SELECT json_group_array(pages.id) AS ids, json_group_array(vectors.rowid) AS rowids
    FROM json_each(?) CROSS JOIN pages ON pages.sha256 = value LEFT JOIN vectors USING (sha256, digest)
    WHERE ? OR page != ${SCENE}`;
  const reading = `SELECT json_group_array(length(data)) AS lengths, CAST(group_concat(data, '') AS BLOB) AS data
    FROM json_each(?) LEFT JOIN vectors ON vectors.rowid = value`;
  const missing: number[] = [];
  textCache.read((db) => {
    const listed = db.prepare(listing).get(JSON.stringify(hashes), Number(hasScenes));
    const ids: number[] = JSON.parse(listed.ids);
    const rowids: (number | null)[] = JSON.parse(listed.rowids);
    while (ids.length) {
      const read = db.prepare(reading).get(JSON.stringify(rowids.splice(0, PAGES_A_READ)));
      const lengths: (number | null)[] = JSON.parse(read.lengths);
      const data = signed(read.data ?? new Uint8Array());
      let start = 0;
      ids.splice(0, PAGES_A_READ).forEach((id, i) => {
        const length = lengths[i];
        if (typeof length === 'number') onVectors(id, data, start, start + length);
        else missing.push(id);
        start += length ?? 0;
      });
    }
  });
  return missing;
}

export function storedVectors({ sha256, text }: OwnedText): Int8Array | undefined {
  const sql = 'SELECT data FROM vectors WHERE sha256 = ? AND digest = ?';
  const row = sha256 && textCache.read((db) => db.prepare(sql).get(sha256, digestOf(text)));
  return row ? signed(row.data) : undefined;
}

export function storeVectors(embedded: { owner: OwnedText; data: Int8Array }[]): boolean {
  const rows = embedded.flatMap(({ owner: { sha256, text, isProtected }, data }) =>
    sha256 && !isProtected ? [[sha256, digestOf(text), Buffer.from(data.buffer, data.byteOffset, data.length)]] : [],
  );
  if (!rows.length) return true;
  // The binding takes an empty blob for NULL.
  const sql = "REPLACE INTO vectors VALUES (?, ?, coalesce(?, x''))";
  return textCache.add((db) => {
    for (const row of rows) db.prepare(sql).run(...row);
  });
}

function signed({ buffer, byteOffset, length }: Uint8Array): Int8Array {
  return new Int8Array(buffer, byteOffset, length);
}
