// One tile's RGB bytes in, the embeddings that stand for it in the prompt out.

import { DataType, type Value } from '../../../host/onnx.ts';
import { type Architecture, positionsPerTile, TILE_EDGE } from '../architecture.ts';
import type { Network } from './network.ts';

const ROOT = 'model.vision_model';

export function buildVisionGraph(net: Network, architecture: Architecture): void {
  const { patch_size, hidden_size, num_attention_heads, num_hidden_layers, layer_norm_eps } =
    architecture.vision_config;

  const scalar = (value: number): Value => net.constant(Float32Array.of(value), []);
  const affine = (layer: string, x: Value): Value => net.coarseAffinesOf(x)(layer);
  const parameters = (layer: string): Value[] => [net.weight(`${layer}.weight`), net.weight(`${layer}.bias`)];
  const norm = (layer: string, x: Value): Value =>
    net.op('LayerNormalization', [x, ...parameters(layer)], { epsilon: { float: layer_norm_eps } });

  function embedPatches(pixels: Value): Value {
    const planes = net.op('Cast', [net.transpose(pixels, 0, 3, 1, 2)], { to: DataType.FLOAT });
    const centred = net.add(net.op('Mul', [planes, scalar(2 / 255)]), scalar(-1));
    const patches = net.op('Conv', [centred, ...parameters(`${ROOT}.embeddings.patch_embedding`)], {
      strides: [patch_size, patch_size],
    });
    const sequence = net.transpose(net.reshape(patches, 1, hidden_size, -1), 0, 2, 1);
    return net.add(sequence, net.weight(`${ROOT}.embeddings.position_embedding.weight`));
  }

  function attend(layer: string, x: Value): Value {
    const qkv = ['q', 'k', 'v'].map((part) => `${layer}.${part}_proj`).map(net.coarseAffinesOf(x));
    const attended = net.op('com.microsoft:MultiHeadAttention', qkv, { num_heads: num_attention_heads });
    return affine(`${layer}.out_proj`, attended);
  }

  function feedForward(layer: string, x: Value): Value {
    return affine(`${layer}.fc2`, net.op('com.microsoft:FastGelu', [affine(`${layer}.fc1`, x)]));
  }

  /** Joins each square of neighbouring patches into one position. */
  function shufflePixels(x: Value): Value {
    const scale = architecture.scale_factor;
    const side = TILE_EDGE / patch_size / scale;
    const squares = net.transpose(net.reshape(x, side, scale, side, scale * hidden_size), 0, 2, 1, 3);
    return net.reshape(squares, side * side, -1);
  }

  let x = embedPatches(net.input('pixels', DataType.UINT8, [1, TILE_EDGE, TILE_EDGE, 3]));
  for (let index = 0; index < num_hidden_layers; index++) {
    const layer = `${ROOT}.encoder.layers.${index}`;
    x = net.add(x, attend(`${layer}.self_attn`, norm(`${layer}.layer_norm1`, x)));
    x = net.add(x, feedForward(`${layer}.mlp`, norm(`${layer}.layer_norm2`, x)));
  }
  const merged = shufflePixels(norm(`${ROOT}.post_layernorm`, x));
  const embeddings = net.linear('model.connector.modality_projection.proj', merged);
  net.output('embeddings', embeddings, [positionsPerTile(architecture), architecture.text_config.hidden_size]);
}
