// The models that we can run: SmolVLM's small sizes, a SigLIP vision encoder in front of a Llama decoder.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { cannotRun } from '../../host/pull/failures.ts';
import { SOURCE } from '../../layout.ts';

/** The vision encoder sees squares of this many pixels a side. */
export const TILE_EDGE = 512;

const size = z.int().positive();

// A config.json leaves out what equals the defaults of the library that wrote it.
const architectureSchema = z.object({
  model_type: z.literal('idefics3'),
  torch_dtype: z.literal('bfloat16').optional(),
  scale_factor: size,
  vision_config: z.object({
    image_size: z.literal(TILE_EDGE),
    patch_size: size,
    hidden_size: size,
    num_attention_heads: size,
    num_hidden_layers: size.default(12),
    layer_norm_eps: z.number().default(1e-6),
  }),
  text_config: z.object({
    model_type: z.literal('llama'),
    hidden_size: size,
    head_dim: size,
    num_attention_heads: size,
    num_key_value_heads: size,
    num_hidden_layers: size.default(32),
    max_position_embeddings: size,
    rms_norm_eps: z.number(),
    rope_theta: z.number(),
    rope_scaling: z.null().optional(),
  }),
});

export type Architecture = z.infer<typeof architectureSchema>;

export async function readArchitecture(folder: string): Promise<Architecture> {
  const config: unknown = JSON.parse(await readFile(join(folder, SOURCE.config), 'utf8'));
  const { data } = architectureSchema.safeParse(config);
  if (data) return data;
  const kind = z.object({ model_type: z.string() }).safeParse(config).data?.model_type ?? 'unknown';
  throw cannotRun(`mur itself runs only SmolVLM 256M and 500M, not this model's architecture (${kind}).`);
}

/** How many of the decoder's positions one tile takes. */
export function positionsPerTile({ vision_config, scale_factor }: Architecture): number {
  return (TILE_EDGE / vision_config.patch_size / scale_factor) ** 2;
}
