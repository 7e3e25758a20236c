// The packages that `pull` installed in the cache. They are not dependencies of mur, so the little that we use
// of them is described here; engine/package-lock.json pins the versions that this holds for.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type sharp from 'sharp';
import { engineFolder } from '../layout.ts';

export interface Tensor<Data = unknown> {
  data: Data;
}

export interface Session {
  /** Blocks the event loop while it computes. All the outputs of our graphs are floats, of 32 bits or 16. */
  run(inputs: Record<string, Tensor>): Promise<Record<string, Tensor<Float32Array>>>;
  release(): Promise<void>;
}

export interface TextCodec {
  encode(text: string, options: { add_special_tokens: false }): number[];
  decode(tokens: number[], options: { clean_up_tokenization_spaces: false }): string;
}

export interface TokenizerSource {
  tokenizer_json: object;
  eos_token_id: number;
}

/** Sets the logits of tokens that may not follow `sequences[0]` to minus infinity. */
export type LogitsProcessor = (sequences: number[][], logits: { data: Float32Array; dims: number[] }) => void;

interface Onnx {
  InferenceSession: { create(graph: string | Uint8Array, options: object): Promise<Session> };
  /** Wraps `data` without copying it. */
  Tensor: {
    new (data: Float32Array | Uint8Array | Int32Array | BigInt64Array, dims: number[]): Tensor;
    new (type: 'float16', data: Uint16Array, dims: number[]): Tensor;
  };
}

interface Transformers {
  PreTrainedTokenizer: new (tokenizerJson: object, config: object) => TextCodec;
}

interface StructuredOutput {
  StructuredOutputProcessor: new (
    tokenizer: TokenizerSource,
    format: { type: 'json_schema'; json_schema: object },
  ) => LogitsProcessor;
}

/** Each package loads when it is first used, so OCR does without those of the language model. */
export const runtime = {
  get onnx(): Onnx {
    return load('onnxruntime-node');
  },
  get transformers(): Transformers {
    return load('@huggingface/transformers');
  },
  get structuredOutput(): StructuredOutput {
    return load('@huggingface/transformers-structured-output');
  },
  /** transformers.js loads this copy anyway, and two libvips in one process can clash. */
  get sharp(): typeof sharp {
    return load('sharp');
  },
};

let fromCache: NodeJS.Require | undefined;

function load<Package>(name: string): Package {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  fromCache ??= createRequire(join(engineFolder(), 'package.json'));
  return fromCache(name);
}
