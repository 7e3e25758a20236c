// The files of a model with SmolVLM's architecture, one layer deep, which converts in a moment.
const WIDTH = 64;

const config = {
  model_type: 'idefics3',
  scale_factor: 4,
  vision_config: { image_size: 512, patch_size: 16, hidden_size: WIDTH, num_attention_heads: 1, num_hidden_layers: 1 },
  text_config: {
    model_type: 'llama',
    hidden_size: WIDTH,
    head_dim: WIDTH,
    num_attention_heads: 1,
    num_key_value_heads: 1,
    num_hidden_layers: 1,
    max_position_embeddings: 128,
    rms_norm_eps: 1e-5,
    rope_theta: 10_000,
  },
};

const vision = [
  ...['embeddings.patch_embedding', 'embeddings.position_embedding', 'post_layernorm'],
  ...['layer_norm1', 'layer_norm2', 'mlp.fc1', 'mlp.fc2'].map((part) => `encoder.layers.0.${part}`),
  ...['q', 'k', 'v', 'out'].map((part) => `encoder.layers.0.self_attn.${part}_proj`),
];
const text = [
  ...['embed_tokens', 'norm', 'layers.0.input_layernorm', 'layers.0.post_attention_layernorm'],
  ...['gate', 'up', 'down'].map((part) => `layers.0.mlp.${part}_proj`),
  ...['q', 'k', 'v', 'o'].map((part) => `layers.0.self_attn.${part}_proj`),
];
const names = [
  ...vision.flatMap((layer) => [`model.vision_model.${layer}.weight`, `model.vision_model.${layer}.bias`]),
  ...text.map((layer) => `model.text_model.${layer}.weight`),
  ...['model.connector.modality_projection.proj.weight', 'lm_head.weight'],
];

/** Every tensor is the same square: enough to convert, not to run. */
function safetensors(): Buffer {
  const size = WIDTH * WIDTH * 2;
  const entry = (i: number): object => ({
    dtype: 'BF16',
    shape: [WIDTH, WIDTH],
    data_offsets: [i * size, (i + 1) * size],
  });
  const table = Buffer.from(JSON.stringify(Object.fromEntries(names.map((name, i) => [name, entry(i)]))));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(table.length));
  return Buffer.concat([length, table, Buffer.alloc(names.length * size, 0x3c)]);
}

export function tinyModel(): Record<'config.json' | 'tokenizer.json' | 'model.safetensors', Buffer> {
  return {
    'config.json': Buffer.from(JSON.stringify(config)),
    'tokenizer.json': Buffer.from('{}'),
    'model.safetensors': safetensors(),
  };
}
