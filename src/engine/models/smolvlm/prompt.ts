// SmolVLM's chat template, as the chunks in which the decoder reads it.
import type { Tile, TiledPicture } from './tiles.ts';
import type { Vocabulary } from './vocabulary.ts';

/** Bounds the memory that attention takes, and the wait before a cancellation is noticed. */
export const MAX_CHUNK_TOKENS = 128;
const SPEAKERS = { system: 'System', user: 'User', assistant: 'Assistant' } as const;

export interface ChatMessage {
  role: keyof typeof SPEAKERS;
  parts: (string | TiledPicture)[];
}

/**
 * Tokens, then perhaps a tile. Rounding depends on where a prompt is cut, so the cuts depend only on what comes
 * before them: a prompt then gives the same answer whether its first chunks are remembered or read afresh.
 */
export interface Chunk {
  tokens: number[];
  tile?: Tile;
}

/** `opening` is put in the model's mouth as the start of its answer. */
export function writePrompt(vocabulary: Vocabulary, turns: ChatMessage[], opening = ''): Chunk[] {
  const prompt = new PromptWriter(vocabulary);
  prompt.special('<|im_start|>');
  for (const { role, parts } of turns) {
    prompt.text(`${SPEAKERS[role]}:`);
    // The prompt for this answer ended here, so the decoder still holds all before it.
    if (role === 'assistant') prompt.cut();
    parts.forEach((part, index) => {
      if (typeof part !== 'string') writePicture(prompt, part);
      else if (index === 0) prompt.text(` ${part}`);
      else prompt.text(typeof parts[index - 1] === 'string' ? `\n${part}` : part);
    });
    prompt.special('<end_of_utterance>');
    prompt.text('\n');
  }
  prompt.text(`${SPEAKERS.assistant}:${opening}`);
  prompt.cut();
  return prompt.chunks;
}

function writePicture(prompt: PromptWriter, { rows, overview }: TiledPicture): void {
  const writeTile = (label: string, tile: Tile): void => {
    prompt.special('<fake_token_around_image>');
    prompt.special(label);
    prompt.cut(tile);
  };
  for (const [row, tiles] of rows.entries()) {
    for (const [column, tile] of tiles.entries()) writeTile(`<row_${row + 1}_col_${column + 1}>`, tile);
    prompt.text('\n');
  }
  if (rows.length > 0) prompt.text('\n');
  writeTile('<global-img>', overview);
  prompt.special('<fake_token_around_image>');
}

class PromptWriter {
  readonly chunks: Chunk[] = [];
  readonly #vocabulary: Vocabulary;
  #tokens: number[] = [];
  /** Neighbouring texts are encoded together, as they were in training. */
  #text = '';

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  text(text: string): void {
    this.#text += text;
  }

  special(name: string): void {
    this.#encodeText();
    this.#tokens.push(this.#vocabulary.special(name));
  }

  cut(tile?: Tile): void {
    this.#encodeText();
    while (this.#tokens.length > MAX_CHUNK_TOKENS) {
      this.chunks.push({ tokens: this.#tokens.splice(0, MAX_CHUNK_TOKENS) });
    }
    this.chunks.push({ tokens: this.#tokens.splice(0), tile });
  }

  #encodeText(): void {
    if (this.#text) this.#tokens = this.#tokens.concat(this.#vocabulary.encode(this.#text));
    this.#text = '';
  }
}
