import type { JsonSchema } from '../../../base/json-schema.ts';
import { type Answer, type FinishReason, type GenerateOptions, generate } from './generate.ts';
import type { Model } from './model.ts';
import { type Candidate, candidatesOf, leastProbability } from './probability.ts';
import { type ChatMessage, writePrompt } from './prompt.ts';
import { Grammar } from './structured/grammar.ts';

/** Room for closing a JSON value whose budget is spent. */
const CLOSING_TOKENS = 128;

export interface Statement {
  text: string;
  /** The probability of the text's least likely token. */
  probability: number;
  finishReason: FinishReason;
}

/** Separate questions about one conversation. The model reads the pictures once for all of them. */
export class Interview {
  readonly usage = { promptTokens: 0, answerTokens: 0 };
  readonly #model: Model;
  readonly #turns: ChatMessage[];
  readonly #limits: Pick<GenerateOptions, 'maxTokens' | 'signal'>;

  constructor(model: Model, turns: ChatMessage[], { maxTokens, signal }: GenerateOptions) {
    this.#model = model;
    this.#turns = turns;
    this.#limits = { maxTokens, signal };
  }

  get hasPicture(): boolean {
    return this.#turns.some(({ parts }) => parts.some((part) => typeof part !== 'string'));
  }

  /** Gives what the model says after `opening`. */
  async ask(question: string, opening = ''): Promise<Statement> {
    const steps: Candidate[][] = [];
    const steer = (logits: Float32Array): void => void steps.push(this.#candidates(logits));
    const { text, finishReason, answerTokens } = await this.#generate(question, opening, { steer });
    return { text, probability: leastProbability(steps.slice(0, answerTokens)), finishReason };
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

  /** The probability counts only the tokens that the schema allows. Text that ran out of room is no whole JSON. */
  async askForJson(question: string, opening: string, schema: JsonSchema): Promise<Statement> {
    const grammar = new Grammar(this.#model, schema, this.#limits.maxTokens);
    let probability = 1;
    const steer = (logits: Float32Array, chosen: number[]): void => {
      grammar.steer(logits, chosen);
      const [next] = grammar.cutShort ? [] : this.#candidates(logits);
      // A choice of spacing or quotes says nothing of the value.
      if (next && /[\p{L}\d]/u.test(next.text)) probability = Math.min(probability, next.probability);
    };
    const maxTokens = this.#limits.maxTokens + CLOSING_TOKENS;
    const { text, finishReason } = await this.#generate(question, opening, { steer, maxTokens, mayRepeat: true });
    return { text, probability, finishReason: finishReason === 'stop' ? (grammar.cutShort ?? 'stop') : finishReason };
  }

  #candidates(logits: Float32Array): Candidate[] {
    return candidatesOf(logits, (token) => this.#model.vocabulary.decode([token]));
  }

  async #generate(question: string, opening: string, options: Partial<GenerateOptions>): Promise<Answer> {
    const prompt = writePrompt(this.#model.vocabulary, withQuestion(this.#turns, question), opening);
    const isBranch = this.usage.promptTokens > 0;
    const answer = await generate(this.#model, prompt, { ...this.#limits, isBranch, ...options });
    this.usage.promptTokens = Math.max(this.usage.promptTokens, answer.promptTokens);
    this.usage.answerTokens += answer.answerTokens;
    return answer;
  }
}

function withQuestion(turns: ChatMessage[], question: string): ChatMessage[] {
  const last = turns.at(-1);
  if (last?.role !== 'user') return [...turns, { role: 'user', parts: [question] }];
  return turns.with(-1, { role: 'user', parts: [...last.parts, question] });
}
