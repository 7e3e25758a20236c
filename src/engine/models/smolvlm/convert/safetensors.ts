// A safetensors file is a length, a JSON table of that length, then the tensors' bytes.
import { openSync, readSync } from 'node:fs';
import * as z from 'zod';

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_TABLE_BYTES = 100_000_000;

const tableSchema = z.record(z.string(), z.unknown());
const entrySchema = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export interface StoredTensor {
  shape: number[];
  bfloat16: Uint16Array;
}

export type Weights = (name: string) => StoredTensor;

/** Reads one tensor at a time, so that the whole model is never in memory. The file stays open. */
export function openWeights(path: string): Weights {
  const file = openSync(path, 'r');
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    if (readSync(file, bytes, 0, length, position) < length) throw new Error(`${path} ends early.`);
    return bytes;
  };

  const tableBytes = Number(read(0, LENGTH_BYTES).readBigUInt64LE());
  if (tableBytes > MAX_TABLE_BYTES) throw new Error(`${path} is not a safetensors file.`);
  const table = tableSchema.parse(JSON.parse(read(LENGTH_BYTES, tableBytes).toString()));

  return (name) => {
    const { data: entry } = entrySchema.safeParse(table[name]);
    if (!entry) throw new Error(`${path} has no bfloat16 tensor ${name}.`);
    const [start, end] = entry.data_offsets;
    const bytes = read(LENGTH_BYTES + tableBytes + start, end - start);
    return { shape: entry.shape, bfloat16: new Uint16Array(bytes.buffer) };
  };
}
