// In the engine: turns texts into vectors, which are near one another where the texts mean the same.
import { readFile } from 'node:fs/promises';
import { setImmediate as nextTick } from 'node:timers/promises';
import type { LocalModel } from '../../host/host.ts';
import { runtime, type Session } from '../../host/runtime.ts';
import { openSession, outputOf } from '../../host/session.ts';
import { DIMENSIONS, SCALE } from './protocol.ts';
import { NETWORK, pathOf, TOKENIZER } from './weights.ts';

/** The model was trained on no longer texts. */
const MAX_TOKENS = 256;
/** BERT's [CLS] and [SEP]. */
const [START, END] = [101, 102];

export const meaningModel: LocalModel<string[], Int8Array> = {
  id: NETWORK.sha256,
  residentBytes: 120e6,
  async load() {
    const tokenizer = new runtime.transformers.PreTrainedTokenizer(
      JSON.parse(await readFile(pathOf(TOKENIZER), 'utf8')),
      {},
    );
    const session = await openSession(pathOf(NETWORK));
    return {
      // One text at a time: the network scales its numbers by the batch, so a vector would depend on its neighbours.
      async run(texts, signal) {
        const vectors = new Int8Array(texts.length * DIMENSIONS);
        for (const [i, text] of texts.entries()) {
          await nextTick(undefined, { signal });
          const tokens = tokenizer.encode(text, { add_special_tokens: false }).slice(0, MAX_TOKENS - 2);
          vectors.set(await vectorOf([START, ...tokens, END], session), i * DIMENSIONS);
        }
        return vectors;
      },
      release: () => session.release(),
    };
  },
};

/** The mean of the tokens' vectors. */
async function vectorOf(tokens: number[], session: Session): Promise<number[]> {
  const tensor = (values: number[]) => new runtime.onnx.Tensor(BigInt64Array.from(values, BigInt), [1, values.length]);
  const outputs = await session.run({
    input_ids: tensor(tokens),
    attention_mask: tensor(tokens.map(() => 1)),
    token_type_ids: tensor(tokens.map(() => 0)),
  });
  const states = outputOf(outputs, 'last_hidden_state');
  const sums = Array.from({ length: DIMENSIONS }, (_, dimension) => {
    let sum = 0;
    for (let at = dimension; at < states.length; at += DIMENSIONS) sum += states[at] ?? 0;
    return sum;
  });
  const length = Math.hypot(...sums);
  return sums.map((sum) => Math.max(-127, Math.min(127, Math.round((SCALE * sum) / length))));
}
