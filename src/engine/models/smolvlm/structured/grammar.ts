import { messageOf } from '../../../../base/errors.ts';
import type { JsonSchema } from '../../../../base/json-schema.ts';
import { parseJson } from '../../../../base/text.ts';
import type { LogitsProcessor } from '../../../host/runtime.ts';
import type { FinishReason } from '../generate.ts';
import type { Model } from '../model.ts';
import { endsInLoop } from '../repetition.ts';
import { BadRequest } from '../request.ts';

/** The quickest way out of a JSON value. The quote leads because inside a string the others are just letters. */
const CLOSERS = ['"', '}', ']', ',', ':'];

/** The value of a text that was written under a `Grammar`, whose library lets a list end in a comma. */
export function parseWritten(text: string): unknown {
  return parseJson(text.replace(/("(?:[^"\\]|\\.)*")|,\s*(?=[\]}])/gs, '$1'));
}

/** Holds an answer to a schema, and brings it to a fitting end when it loops or grows too long. */
export class Grammar {
  /** Why the answer had to be wound up, if it had to. */
  cutShort?: FinishReason;
  readonly #allowOnlyValid: LogitsProcessor;
  readonly #closers: number[];
  readonly #budget: number;

  constructor({ runtime, vocabulary }: Model, schema: JsonSchema, budget: number) {
    try {
      const format = { type: 'json_schema', json_schema: schema } as const;
      this.#allowOnlyValid = new runtime.structuredOutput.StructuredOutputProcessor(vocabulary.source, format);
    } catch (error) {
      throw new BadRequest(`The built-in model cannot follow this schema: ${messageOf(error)}`);
    }
    this.#closers = [vocabulary.source.eos_token_id, ...CLOSERS.flatMap((text) => vocabulary.encode(text))];
    this.#budget = budget;
  }

  steer(logits: Float32Array, chosen: number[]): void {
    try {
      this.#allowOnlyValid([chosen], { data: logits, dims: [1, logits.length] });
    } catch (error) {
      throw new BadRequest(`The built-in model found no answer that fits this schema: ${messageOf(error)}`);
    }
    if (endsInLoop(chosen)) this.cutShort ??= 'repetition';
    if (chosen.length >= this.#budget) this.cutShort ??= 'length';

    const closer = this.#closers.find((token) => logits[token] !== Number.NEGATIVE_INFINITY);
    if (this.cutShort && closer !== undefined) logits[closer] = Number.POSITIVE_INFINITY;
  }
}
