// Greedy decoding: always the likeliest token, so the same prompt gives the same answer.
import type { Model } from './model.ts';
import type { Chunk } from './prompt.ts';
import { endsInLoop } from './repetition.ts';
import { ContextExceeded } from './request.ts';

export type FinishReason = 'stop' | 'length' | 'repetition';

export interface Answer {
  text: string;
  finishReason: FinishReason;
  promptTokens: number;
  answerTokens: number;
  /** How likely it is to be right, by the JSON Pointer of each value. A text has the empty one. */
  confidence?: Record<string, number>;
}

export interface GenerateOptions {
  maxTokens: number;
  signal: AbortSignal;
  /** Does not stop when the answer repeats itself, since `steer` will bring it to an end. */
  mayRepeat?: boolean;
  /** The prompt varies the last one: see `Model.branch`. */
  isBranch?: boolean;
  onText?: (text: string) => void;
  /** Sees the logits before each choice, and may rule tokens out by lowering theirs. */
  steer?: (logits: Float32Array, chosen: number[]) => void;
}

export async function generate(model: Model, prompt: Chunk[], options: GenerateOptions): Promise<Answer> {
  const { signal, onText, steer, mayRepeat } = options;
  const promptTokens = model.countTokens(prompt);
  if (promptTokens >= model.contextTokens) throw new ContextExceeded(promptTokens, model.contextTokens);
  const maxTokens = Math.min(options.maxTokens, model.contextTokens - promptTokens);

  const tokens: number[] = [];
  let text = '';
  const finish = (finishReason: FinishReason): Answer => ({
    text,
    finishReason,
    promptTokens,
    answerTokens: tokens.length,
  });

  let logits = await (options.isBranch ? model.branch(prompt, signal) : model.begin(prompt, signal));
  for (;;) {
    steer?.(logits, tokens);
    const token = likeliest(logits);
    if (model.vocabulary.isSpecial(token)) return finish('stop');
    tokens.push(token);

    // A character may span tokens, and decodes as U+FFFD until its last byte comes.
    const decoded = model.vocabulary
      .decode(tokens)
      .replace(/\uFFFD+$/, '')
      .trim();
    if (decoded.length > text.length) onText?.(decoded.slice(text.length));
    text = decoded;

    if (!mayRepeat && endsInLoop(tokens)) return finish('repetition');
    if (tokens.length >= maxTokens) return finish('length');
    logits = await model.advance(token, signal);
  }
}

export function likeliest(logits: Float32Array): number {
  let best = 0;
  for (let token = 1; token < logits.length; token++) if ((logits[token] ?? 0) > (logits[best] ?? 0)) best = token;
  return best;
}
