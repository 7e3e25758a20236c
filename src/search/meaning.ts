// How near texts are to a question in meaning. Their vectors are kept in text.db, under the hash of their file.
import { MurError } from '../base/errors.ts';
import type { OnProgress } from '../base/progress.ts';
import { embed, isMeaningInstalled } from '../engine/models/meaning/index.ts';
import { DIMENSIONS, SCALE } from '../engine/models/meaning/protocol.ts';
import type { Source } from '../media/source.ts';
import { textCache } from '../text/cache.ts';
import { type PageKey, pageById, SCENE, type Scope } from './page-index.ts';
import { digestOf, textOfPage } from './page-text.ts';
import { type PlainPage, passageTexts, rankPages } from './ranking.ts';

/** About ten seconds of one core. Of more, only those that words rank highest are embedded for one question. */
const MAX_NEW_PASSAGES = 1500;
const PASSAGES_A_REQUEST = 64;
/** Shorter work needs no bar. */
const PROGRESS_AFTER_MS = 1000;

export interface Control {
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Without a hash, or from a file with a password, its vectors are never stored. */
export interface OwnedText {
  text: string;
  sha256?: string;
  isProtected?: boolean;
}

/** One question, to which texts are compared. */
export class Meaning {
  readonly #question: string;
  readonly #vector: Int8Array;
  readonly #control: Control;

  private constructor(question: string, vector: Int8Array, control: Control) {
    this.#question = question;
    this.#vector = vector;
    this.#control = control;
  }

  /** Downloads the model if need be. Throws `MurError`. */
  static async of(question: string, control: Control): Promise<Meaning> {
    if (!isMeaningInstalled()) {
      const { pullMeaning } = await import('../engine/models/meaning/pull.ts');
      await pullMeaning({ signal: control.signal, onProgress: control.onProgress ?? (() => {}) });
    }
    return new Meaning(question, await embed([question], control.signal), control);
  }

  async withSimilarities<Page extends PlainPage & OwnedText>(pages: Page[]): Promise<Page[]> {
    const vectors = new Map(pages.map((page) => [page, storedVectors(page)]));
    const missing = pages.filter((page) => !vectors.get(page));
    let room = MAX_NEW_PASSAGES;
    const chosen = rankPages(
      missing.map((page) => ({ ...page, original: page })),
      this.#question,
    ).flatMap(({ text, original }) => {
      const passages = passageTexts(text).length;
      if (passages > room) return [];
      room -= passages;
      return original;
    });
    await this.#embed(chosen, chosen.length, (page, data) => vectors.set(page, data));
    return pages.map((page) => ({ ...page, similarities: this.#similarities(vectors.get(page)) }));
  }

  /** For texts that are no longer than a passage. Nothing is stored. */
  async similaritiesOf(texts: string[]): Promise<number[]> {
    return this.#similarities(await embed(texts, this.#control.signal));
  }

  /** The indexed pages that come nearest. Those without vectors get them first. */
  async nearestPages(hashes: string[], { hasScenes }: Scope, limit: number): Promise<PageKey[]> {
    const sql = `SELECT id, data FROM pages LEFT JOIN vectors USING (sha256, digest)
      WHERE sha256 IN (SELECT value FROM json_each(?)) AND (? OR page != ${SCENE})`;
    const nearness = new Map<number, number>();
    const note = (id: number, data: Int8Array): unknown =>
      nearness.set(
        id,
        this.#similarities(data).reduce((a, b) => Math.max(a, b), 0),
      );
    const missing: number[] = [];
    textCache.read((db) => {
      for (const { id, data } of db.prepare(sql).iterate(JSON.stringify(hashes), Number(hasScenes))) {
        if (data) note(id, signed(data));
        else missing.push(id);
      }
    });
    await this.#embed(textsOf(missing), missing.length, ({ id }, data) => note(id, data), { untilFull: true });
    const best = [...nearness].sort(([, a], [, b]) => b - a).slice(0, limit);
    return best.flatMap(([id]) => keyOf(id) ?? []);
  }

  /** Stores the vectors as they come, so an interrupted search loses none. */
  async #embed<Text extends OwnedText>(
    texts: Iterable<Text>,
    total: number,
    onVectors: (text: Text, data: Int8Array) => void,
    { untilFull = false } = {},
  ): Promise<void> {
    const { signal, onProgress } = this.#control;
    const started = performance.now();
    let done = 0;
    for (const batch of batchesOf(texts)) {
      const passages = batch.flatMap((it) => it.passages);
      const all = await embed(passages, signal);
      let end = 0;
      const embedded = batch.map(({ owner, passages: { length } }) => {
        end += length * DIMENSIONS;
        return { owner, data: all.subarray(end - length * DIMENSIONS, end) };
      });
      for (const { owner, data } of embedded) onVectors(owner, data);
      // What cannot be kept would be embedded again at every question.
      const isStopped = !storeVectors(embedded) && untilFull;
      done = isStopped ? total : done + batch.length;
      if (performance.now() - started > PROGRESS_AFTER_MS) {
        onProgress?.({ type: 'progress', label: 'Indexing pages by meaning', done, total, unit: 'items' });
      }
      if (isStopped) return;
    }
  }

  #similarities(vectors: Int8Array = new Int8Array()): number[] {
    const question = this.#vector;
    const cosines: number[] = [];
    for (let start = 0; start < vectors.length; start += DIMENSIONS) {
      let sum = 0;
      for (let i = 0; i < DIMENSIONS; i++) sum += (question[i] ?? 0) * (vectors[start + i] ?? 0);
      cosines.push(sum / SCALE ** 2);
    }
    return cosines;
  }
}

/** For the pages of one file. It never waits for a download: without a working model, they come back as they are. */
export async function withSimilarities(
  pages: PlainPage[],
  source: Source,
  question: string,
  control: Control,
): Promise<PlainPage[]> {
  if (!isMeaningInstalled() || !question.trim() || !pages.some(({ text }) => text)) return pages;
  try {
    const meaning = await Meaning.of(question, control);
    const sha256 = (await source.isProtected()) ? undefined : source.cacheKey.sha256;
    return await meaning.withSimilarities(pages.map((page) => ({ ...page, sha256 })));
  } catch (error) {
    if (!(error instanceof MurError) || control.signal?.aborted) throw error;
    control.onProgress?.({ type: 'notice', text: wordsAloneText(error.problem) });
    return pages;
  }
}

/** Nothing without a working model. It never waits for a download. */
export async function similaritiesTo(
  question: string,
  texts: string[],
  control: Control,
): Promise<number[] | undefined> {
  if (!isMeaningInstalled() || !texts.length) return undefined;
  try {
    return await (await Meaning.of(question, control)).similaritiesOf(texts);
  } catch (error) {
    if (!(error instanceof MurError) || control.signal?.aborted) throw error;
    return undefined;
  }
}

export function wordsAloneText(cause: string): string {
  return `Ranked by words alone. ${cause} To rank by meaning too: mur model pull meaning`;
}

function* batchesOf<Text extends OwnedText>(texts: Iterable<Text>): Generator<{ owner: Text; passages: string[] }[]> {
  const batch: { owner: Text; passages: string[] }[] = [];
  let size = 0;
  for (const owner of texts) {
    const passages = passageTexts(owner.text);
    batch.push({ owner, passages });
    size += passages.length;
    if (size < PASSAGES_A_REQUEST) continue;
    size = 0;
    yield batch.splice(0);
  }
  if (batch.length) yield batch;
}

/** One at a time, so that memory stays level. */
function* textsOf(ids: number[]): Generator<PageKey & OwnedText> {
  for (const id of ids) {
    const [key, page] = [keyOf(id), pageById(id)];
    if (key && page) yield { ...key, text: textOfPage(page) };
  }
}

function keyOf(id: number): PageKey | undefined {
  return textCache.read((db) => db.prepare('SELECT id, sha256 FROM pages WHERE id = ?').get(id));
}

function storedVectors({ sha256, text }: OwnedText): Int8Array | undefined {
  const sql = 'SELECT data FROM vectors WHERE sha256 = ? AND digest = ?';
  const row = sha256 && textCache.read((db) => db.prepare(sql).get(sha256, digestOf(text)));
  return row ? signed(row.data) : undefined;
}

function storeVectors(embedded: { owner: OwnedText; data: Int8Array }[]): boolean {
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
