import type { JsonSchema } from '../../../base/json-schema.ts';
import { type Answer, type FinishReason, type GenerateOptions, generate } from '../generate.ts';
import type { Model } from '../model.ts';
import { type Turn, writePrompt } from '../prompt.ts';
import { BadRequest } from '../request.ts';
import { Grammar } from './grammar.ts';

/** Room for closing a JSON value whose budget is spent. */
const CLOSING_TOKENS = 128;

export interface Statement {
  text: string;
  /** The probability of its least likely token. */
  confidence: number;
  finishReason: FinishReason;
}

/** Separate questions about one conversation. The model reads the pictures once for all of them. */
export class Interview {
  readonly usage = { promptTokens: 0, answerTokens: 0 };
  readonly #model: Model;
  readonly #turns: Turn[];
  readonly #limits: Pick<GenerateOptions, 'maxTokens' | 'signal'>;

  constructor(model: Model, turns: Turn[], { maxTokens, signal }: GenerateOptions) {
    this.#model = model;
    this.#turns = turns;
    this.#limits = { maxTokens, signal };
  }

  /** Gives what the model says after `opening`. */
  async ask(question: string, opening: string): Promise<Statement> {
    let confidence = 1;
    const steer = (logits: Float32Array): void => {
      confidence = Math.min(confidence, topProbability(logits));
    };
    const { text, finishReason } = await this.#generate(question, opening, { steer });
    return { text, confidence, finishReason };
  }

  /** The probability of yes as against no. */
  async askWhether(question: string): Promise<number> {
    let [yes, no] = [0, 0];
    const steer = (logits: Float32Array): void => {
      const weigh = (word: string): number => Math.exp(logits[this.#model.vocabulary.encode(word)[0] ?? 0] ?? 0);
      [yes, no] = [weigh(' Yes') + weigh(' yes'), weigh(' No') + weigh(' no')];
    };
    await this.#generate(`${question} Answer yes or no.`, '', { steer, maxTokens: 1 });
    return yes / (yes + no);
  }

  async askForJson(
    question: string,
    opening: string,
    schema: JsonSchema,
  ): Promise<{ value: unknown; finishReason: FinishReason }> {
    const grammar = new Grammar(this.#model, schema, this.#limits.maxTokens);
    const { text, finishReason } = await this.#generate(question, opening, {
      steer: (logits, chosen) => grammar.steer(logits, chosen),
      maxTokens: this.#limits.maxTokens + CLOSING_TOKENS,
      mayRepeat: true,
    });
    if (finishReason !== 'stop') throw new BadRequest('This schema asks for more than the built-in model can write.');
    return { value: JSON.parse(text), finishReason: grammar.cutShort ?? 'stop' };
  }

  async #generate(question: string, opening: string, options: Partial<GenerateOptions>): Promise<Answer> {
    const prompt = writePrompt(this.#model.vocabulary, withQuestion(this.#turns, question), opening);
    const answer = await generate(this.#model, prompt, { ...this.#limits, ...options });
    this.usage.promptTokens = Math.max(this.usage.promptTokens, answer.promptTokens);
    this.usage.answerTokens += answer.answerTokens;
    return answer;
  }
}

function withQuestion(turns: Turn[], question: string): Turn[] {
  const last = turns.at(-1);
  if (last?.role !== 'user') return [...turns, { role: 'user', parts: [question] }];
  return turns.with(-1, { role: 'user', parts: [...last.parts, question] });
}

function topProbability(logits: Float32Array): number {
  const top = logits.reduce((best, logit) => Math.max(best, logit));
  return 1 / logits.reduce((sum, logit) => sum + Math.exp(logit - top), 0);
}
