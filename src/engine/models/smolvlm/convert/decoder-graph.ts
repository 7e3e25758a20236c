// New positions' embeddings and the past's keys and values in; the next token's logits and the *new* keys and
// values out, at 16 bits. The usual export returns the whole past as well, which doubles 335 MB at a full context.

import { DataType, type Value } from '../../../host/onnx.ts';
import type { Architecture } from '../architecture.ts';
import type { Network } from './network.ts';

const ROOT = 'model.text_model';

type TextConfig = Architecture['text_config'];

export function buildDecoderGraph(net: Network, config: TextConfig): void {
  const { hidden_size, head_dim, num_attention_heads, num_key_value_heads } = config;

  let x = net.input('embeddings', DataType.FLOAT, [1, 'any', hidden_size]);
  const firstPosition = net.input('first_position', DataType.INT64, [1]);
  let lastPosition = net.input('last_position', DataType.INT32, [1]);
  let length = net.input('length', DataType.INT32, []);
  const rotations = [Math.cos, Math.sin].map((wave) =>
    net.constant(rotaryTable(config, wave), [config.max_position_embeddings, head_dim / 2]),
  );

  const positionsIn = (x: Value): Value => net.op('Shape', [x], { start: 2, end: 3 });
  const toInt32 = (x: Value): Value => net.op('Cast', [x], { to: DataType.INT32 });
  const rotate = (x: Value): Value => net.op('com.microsoft:RotaryEmbedding', [x, firstPosition, ...rotations]);
  const norm = (layer: string, x: Value): Value =>
    net.op('SimplifiedLayerNormalization', [x, net.weight(`${layer}.weight`)], {
      epsilon: { float: config.rms_norm_eps },
    });

  /** Position comes first in the input, so that the caller appends to one array and passes a prefix of it. */
  function recall(slot: string): Value {
    const past = net.input(`past.${slot}`, DataType.FLOAT16, [1, 'any', num_key_value_heads, head_dim]);
    return net.op('Cast', [net.transpose(past, 0, 2, 1, 3)], { to: DataType.FLOAT });
  }

  function memorise(slot: string, x: Value): void {
    const half = net.op('Cast', [x], { to: DataType.FLOAT16 });
    net.output(`new.${slot}`, half, [1, 'any', num_key_value_heads * head_dim], DataType.FLOAT16);
  }

  function attend(layer: string, index: number, x: Value): Value {
    // Keep these first. ONNX Runtime computes a node's last-added inputs first, and would otherwise transpose
    // every layer's past before it starts on any layer: a second copy after all.
    const past = [recall(`key.${index}`), recall(`value.${index}`)];
    const [q, k, value] = net.coarseLinears(x, `${layer}.q_proj`, `${layer}.k_proj`, `${layer}.v_proj`);
    const [query, key] = [rotate(q), rotate(k)];
    memorise(`key.${index}`, key);
    memorise(`value.${index}`, value);
    const [allKeys, allValues] = [`present.key.${index}`, `present.value.${index}`];
    const attended = net.op(
      'com.microsoft:GroupQueryAttention',
      [query, key, value, ...past, lastPosition, length],
      { num_heads: num_attention_heads, kv_num_heads: num_key_value_heads },
      [allKeys, allValues],
    );
    // An output is freed only once it has been used, so the next layer takes these two numbers from them.
    length = toInt32(positionsIn(allKeys));
    lastPosition = toInt32(net.add(positionsIn(allValues), net.integers(-1)));
    return net.coarseLinears(attended, `${layer}.o_proj`)[0];
  }

  function feedForward(layer: string, x: Value): Value {
    const [gate, up] = net.coarseLinears(x, `${layer}.gate_proj`, `${layer}.up_proj`);
    const swish = net.op('Mul', [gate, net.op('Sigmoid', [gate])]);
    return net.coarseLinears(net.op('Mul', [swish, up]), `${layer}.down_proj`)[0];
  }

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `${ROOT}.layers.${index}`;
    x = net.add(x, attend(`${layer}.self_attn`, index, norm(`${layer}.input_layernorm`, x)));
    x = net.add(x, feedForward(`${layer}.mlp`, norm(`${layer}.post_attention_layernorm`, x)));
  }
  const last = net.op('Gather', [x, net.integers(-1)], { axis: 1 });
  net.output('logits', net.linear('lm_head', norm(`${ROOT}.norm`, last)), [1, 1, 'any']);
}

function rotaryTable(config: TextConfig, wave: (angle: number) => number): Float32Array {
  const pairs = config.head_dim / 2;
  return Float32Array.from({ length: config.max_position_embeddings * pairs }, (_, i) =>
    wave(Math.floor(i / pairs) / config.rope_theta ** ((i % pairs) / pairs)),
  );
}
