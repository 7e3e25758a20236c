import { runtime, type Session, type Tensor } from '../../host/runtime.ts';
import { outputOf } from '../../host/session.ts';
import type { Architecture } from './architecture.ts';

type TextConfig = Architecture['text_config'];

/** The language model, with the keys and values of all that it has read. */
export class Decoder {
  /** How many positions it has read. Lowering this forgets the later ones. */
  length = 0;
  readonly #session: Session;
  readonly #config: TextConfig;
  readonly #slotWidth: number;
  /** Each layer's keys and values. A slot has room for the whole context, but only what is written takes memory. */
  readonly #slots = new Map<string, Uint16Array>();

  constructor(session: Session, config: TextConfig, contextTokens: number) {
    this.#session = session;
    this.#config = config;
    this.#slotWidth = config.num_key_value_heads * config.head_dim;
    for (let layer = 0; layer < config.num_hidden_layers; layer++) {
      for (const kind of ['key', 'value']) {
        this.#slots.set(`${kind}.${layer}`, new Uint16Array(contextTokens * this.#slotWidth));
      }
    }
  }

  /** Reads more positions, and gives the logits of the token after them. */
  async read(embeddings: Float32Array): Promise<Float32Array> {
    const { Tensor } = runtime.onnx;
    const { hidden_size, num_key_value_heads, head_dim } = this.#config;
    const count = embeddings.length / hidden_size;
    const used = this.length * this.#slotWidth;

    const inputs: Record<string, Tensor> = {
      embeddings: new Tensor(embeddings, [1, count, hidden_size]),
      first_position: new Tensor(BigInt64Array.of(BigInt(this.length)), [1]),
      last_position: new Tensor(Int32Array.of(this.length + count - 1), [1]),
      length: new Tensor(Int32Array.of(this.length + count), []),
    };
    const shape = [1, this.length, num_key_value_heads, head_dim];
    for (const [name, slot] of this.#slots) {
      inputs[`past.${name}`] = new Tensor('float16', slot.subarray(0, used), shape);
    }

    const outputs = await this.#session.run(inputs);
    for (const [name, slot] of this.#slots) {
      // Newer versions of Node give a Float16Array, which `set` would convert.
      const { buffer, byteOffset, length } = outputOf(outputs, `new.${name}`);
      slot.set(new Uint16Array(buffer as ArrayBuffer, byteOffset, length), used);
    }
    this.length += count;
    return outputOf(outputs, 'logits');
  }

  release(): Promise<void> {
    return this.#session.release();
  }
}
