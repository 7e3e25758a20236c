// How near texts are to a question in meaning.
import { MurError } from '../base/errors.ts';
import type { OnProgress } from '../base/progress.ts';
import { embed, isMeaningInstalled } from '../engine/models/meaning/index.ts';
import { DIMENSIONS, SCALE } from '../engine/models/meaning/protocol.ts';
import type { Source } from '../media/source.ts';
import { textCache } from '../text/cache.ts';
import { type PageKey, pageById, type Scope } from './page-index.ts';
import { textOfPage } from './page-text.ts';
import { type PlainPage, passageTexts, rankPages } from './ranking.ts';
import { type OwnedText, scanVectors, storedVectors, storeVectors } from './vector-index.ts';

/** About ten seconds of one core. Of more, only those that words rank highest are embedded for one question. */
const MAX_NEW_PASSAGES = 1500;
const PASSAGES_A_REQUEST = 64;
/** Shorter work needs no bar. */
const PROGRESS_AFTER_MS = 1000;

export interface Control {
  signal?: AbortSignal;
  onProgress?: OnProgress;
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
    const nearest: { id: number; similarity: number }[] = [];
    const note = (id: number, data: Int8Array, start = 0, end = data.length): void => {
      let similarity = 0;
      for (let at = start; at < end; at += DIMENSIONS)
        similarity = Math.max(similarity, cosine(this.#vector, data, at));
      if (similarity <= (nearest[limit - 1]?.similarity ?? -1)) return;
      nearest.splice(nearest.findLastIndex((it) => it.similarity >= similarity) + 1, 0, { id, similarity });
      nearest.splice(limit);
    };
    const missing = scanVectors(hashes, hasScenes, note);
    await this.#embed(textsOf(missing), missing.length, ({ id }, data) => note(id, data), { untilFull: true });
    return nearest.flatMap(({ id }) => keyOf(id) ?? []);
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
    return Array.from({ length: vectors.length / DIMENSIONS }, (_, i) => cosine(this.#vector, vectors, i * DIMENSIONS));
  }
}

/** Of the question's vector and the one that begins at `start`. */
function cosine(question: Int8Array, vectors: Int8Array, start: number): number {
  let sum = 0;
  for (let i = 0; i < DIMENSIONS; i++) sum += (question[i] ?? 0) * (vectors[start + i] ?? 0);
  return sum / SCALE ** 2;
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
