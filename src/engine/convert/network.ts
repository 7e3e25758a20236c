import { widen } from '../bfloat16.ts';
import { Graph, type Value } from './onnx.ts';
import { BLOCK, quantize, quantizeByOutput } from './quantize.ts';
import type { Weights } from './safetensors.ts';

/** MatMulNBits' `accuracy_level` for multiplying in 8-bit integers, which CPUs do fastest. */
const INT8_ARITHMETIC = 4;
const LEAST_PEAK = 1e-6;

/** A graph whose layers take their weights, by name, from a checkpoint. */
export class Network extends Graph {
  readonly #weights: Weights;

  constructor(path: string, weights: Weights) {
    super(path);
    this.#weights = weights;
  }

  /** A tensor at full precision. */
  weight(name: string): Value {
    const { shape, bfloat16 } = this.#weights(name);
    return this.constant(widen(bfloat16), shape);
  }

  /** A linear layer without bias, at 8 bits a weight. */
  linear(layer: string, x: Value): Value {
    const { shape, bfloat16 } = this.#weights(`${layer}.weight`);
    const [N = 0, K = 0] = shape;
    const { levels, scales } = quantize(widen(bfloat16));
    return this.op(
      'com.microsoft:MatMulNBits',
      [x, this.constant(levels, [N, K / BLOCK, BLOCK]), this.constant(scales, [N, K / BLOCK])],
      { N, K, bits: 8, block_size: BLOCK, accuracy_level: INT8_ARITHMETIC },
    );
  }

  /**
   * Gives a way to apply linear layers to `x` with one scale a position and one an output. On a CPU without VNNI that
   * is three times as fast as `linear`. The vision encoder bears the coarser rounding; the language model does not.
   */
  coarseLinearsOf(x: Value): (layer: string) => Value {
    const largest = this.op('ReduceMax', [this.op('Abs', [x]), this.integers(-1)]);
    const peaks = this.op('Max', [largest, this.constant(Float32Array.of(LEAST_PEAK), [])]);
    const levelled = this.op('Mul', [x, this.op('Reciprocal', [peaks])]);
    return (layer) => {
      const { shape, bfloat16 } = this.#weights(`${layer}.weight`);
      const [N = 0, K = 0] = shape;
      const { levels, scales } = quantizeByOutput(widen(bfloat16), N);
      const operands = [levelled, this.constant(levels, [K, N]), this.constant(scales, [N])];
      return this.op('Mul', [this.op('com.microsoft:DynamicQuantizeMatMul', operands), peaks]);
    };
  }

  add(a: Value, b: Value): Value {
    return this.op('Add', [a, b]);
  }

  reshape(x: Value, ...shape: number[]): Value {
    return this.op('Reshape', [x, this.integers(...shape)]);
  }

  transpose(x: Value, ...perm: number[]): Value {
    return this.op('Transpose', [x], { perm });
  }
}
