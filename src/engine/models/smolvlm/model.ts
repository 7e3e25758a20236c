import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MurError } from '../../../base/errors.ts';
import { runtime } from '../../host/runtime.ts';
import { openSession } from '../../host/session.ts';
import { CONVERTED, engineFolder, SOURCE } from '../../layout.ts';
import { type Architecture, positionsPerTile, readArchitecture } from './architecture.ts';
import { Decoder } from './decoder.ts';
import { Embedder } from './embedder.ts';
import { type Chunk, MAX_CHUNK_TOKENS } from './prompt.ts';
import { Vocabulary } from './vocabulary.ts';

const MAX_CONTEXT_TOKENS = 8192;

/** A loaded model. It remembers the last prompt, so the next one pays only for where it differs. */
export class Model {
  readonly runtime: typeof runtime = runtime;
  readonly vocabulary: Vocabulary;
  readonly contextTokens: number;
  readonly #tilePositions: number;
  readonly #embedder: Embedder;
  readonly #decoder: Decoder;
  /** The keys of the chunks that the decoder read whole, which `begin` may keep. */
  readonly #held: string[] = [];
  /** All of the last prompt, which `branch` may keep: a token or a tile's key for each position. */
  #positions: (number | string)[] = [];

  static async load(folder: string): Promise<Model> {
    if (!existsSync(folder) || !existsSync(engineFolder())) {
      throw new MurError('model-unavailable', 'The model is not in the cache.', 'Fetch it with `mur model pull`.');
    }
    const architecture = await readArchitecture(folder);
    const config = architecture.text_config;
    const tokenizer: unknown = JSON.parse(await readFile(join(folder, SOURCE.tokenizer), 'utf8'));
    const vision = await openSession(join(folder, CONVERTED.vision));
    const language = await openSession(join(folder, CONVERTED.decoder));
    return new Model(
      architecture,
      new Vocabulary(tokenizer),
      new Embedder(vision, join(folder, CONVERTED.embeddings), config.hidden_size),
      new Decoder(language, config, contextOf(architecture)),
    );
  }

  private constructor(architecture: Architecture, vocabulary: Vocabulary, embedder: Embedder, decoder: Decoder) {
    this.vocabulary = vocabulary;
    this.contextTokens = contextOf(architecture);
    this.#tilePositions = positionsPerTile(architecture);
    this.#embedder = embedder;
    this.#decoder = decoder;
  }

  countTokens(prompt: Chunk[]): number {
    return prompt.reduce((sum, { tokens, tile }) => sum + tokens.length + (tile ? this.#tilePositions : 0), 0);
  }

  /** Reads a prompt, and gives the logits of the answer's first token. */
  async begin(prompt: Chunk[], signal: AbortSignal): Promise<Float32Array> {
    const kept = this.#chunksHeldOf(prompt);
    this.#held.length = kept;
    this.#decoder.length = this.countTokens(prompt.slice(0, kept));
    this.#positions = [];

    let logits: Float32Array = new Float32Array();
    for (const chunk of prompt.slice(kept)) {
      logits = await this.#read(chunk, signal);
      this.#held.push(keyOf(chunk));
    }
    this.#positions = this.#positionsOf(prompt);
    return logits;
  }

  /**
   * Like `begin`, but keeps all that the last prompt has in common with this one, even within a chunk. Rounding then
   * depends on that prompt, so this is for a question that always follows the same one.
   */
  async branch(prompt: Chunk[], signal: AbortSignal): Promise<Float32Array> {
    const positions = this.#positionsOf(prompt);
    const common = positions.findIndex((it, i) => i === positions.length - 1 || it !== this.#positions[i]);
    const tokens = positions.slice(common).filter((it) => typeof it === 'number');
    if (tokens.length < positions.length - common || tokens.length > MAX_CHUNK_TOKENS)
      return this.begin(prompt, signal);

    this.#held.length = this.#chunksHeldOf(prompt);
    this.#positions = [];
    this.#decoder.length = common;
    const logits = await this.#read({ tokens }, signal);
    this.#positions = positions;
    return logits;
  }

  /** Adds a token to the answer, and gives the logits of the next. */
  advance(token: number, signal: AbortSignal): Promise<Float32Array> {
    return this.#read({ tokens: [token] }, signal);
  }

  async release(): Promise<void> {
    await this.#embedder.release();
    await this.#decoder.release();
  }

  /** Never counts the last chunk, which is always read, for its logits. */
  #chunksHeldOf(prompt: Chunk[]): number {
    return prompt.findIndex((chunk, i) => i === prompt.length - 1 || keyOf(chunk) !== this.#held[i]);
  }

  #positionsOf(prompt: Chunk[]): (number | string)[] {
    return prompt.flatMap(({ tokens, tile }) => [...tokens, ...Array(tile ? this.#tilePositions : 0).fill(tile?.key)]);
  }

  async #read(chunk: Chunk, signal: AbortSignal): Promise<Float32Array> {
    signal.throwIfAborted();
    return this.#decoder.read(await this.#embedder.embed(chunk));
  }
}

function contextOf({ text_config }: Architecture): number {
  return Math.min(text_config.max_position_embeddings, MAX_CONTEXT_TOKENS);
}

function keyOf({ tokens, tile }: Chunk): string {
  return `${tokens} ${tile?.key}`;
}
