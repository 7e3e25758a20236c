import * as z from 'zod';
import { runtime, type TextCodec, type TokenizerSource } from '../../host/runtime.ts';

const tokenizerSchema = z.looseObject({ added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string() })) });

/** Text to tokens and back. Special tokens come only from `special`, so text that spells one stays text. */
export class Vocabulary {
  /** For the structured-output library, which keeps its tables by this object. */
  readonly source: TokenizerSource;
  readonly #codec: TextCodec;
  readonly #specialByName: Map<string, number>;
  readonly #specialTokens: Set<number>;

  constructor(tokenizerJson: unknown) {
    const tokenizer = tokenizerSchema.parse(tokenizerJson);
    this.#codec = new runtime.transformers.PreTrainedTokenizer({ ...tokenizer, added_tokens: [] }, {});
    this.#specialByName = new Map(tokenizer.added_tokens.map(({ content, id }) => [content, id]));
    this.#specialTokens = new Set(this.#specialByName.values());
    this.source = { tokenizer_json: tokenizer, eos_token_id: this.special('<end_of_utterance>') };
  }

  encode(text: string): number[] {
    return this.#codec.encode(text, { add_special_tokens: false });
  }

  decode(tokens: number[]): string {
    return this.#codec.decode(tokens, { clean_up_tokenization_spaces: false });
  }

  special(name: string): number {
    const token = this.#specialByName.get(name);
    if (token === undefined) throw new Error(`The model's tokenizer has no ${name}.`);
    return token;
  }

  isSpecial(token: number): boolean {
    return this.#specialTokens.has(token);
  }
}
