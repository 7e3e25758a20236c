import { Graph, type Value } from '../../../host/onnx.ts';
import { widen } from '../bfloat16.ts';
import { BLOCK, mix, quantize, quantizeByOutput } from './quantize.ts';
import type { StoredTensor, Weights } from './safetensors.ts';

/** MatMulNBits' `accuracy_level` for multiplying in 8-bit integers, which CPUs do fastest. */
const INT8_ARITHMETIC = 4;
const LEAST_PEAK = 1e-6;
const IDENTITY = Float32Array.from({ length: BLOCK * BLOCK }, (_, i) => (i % (BLOCK + 1) ? 0 : 1));

/** A graph whose layers take their weights, by name, from a checkpoint. */
export class Network extends Graph {
  readonly #weights: Weights;
  #mixer?: Value;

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

  /** Gives a way to apply linear layers with a bias to `x`, with one scale for all of `x`. */
  coarseAffinesOf(x: Value): (layer: string) => Value {
    const mixed = this.#mix(x);
    return (layer) => this.#multiply(mixed, [this.#weights(`${layer}.weight`)], this.weight(`${layer}.bias`));
  }

  /** Applies linear layers to `x`, with one scale a position: in the language model, some are a thousandfold larger. */
  coarseLinears<Layers extends string[]>(x: Value, ...layers: Layers): { [Index in keyof Layers]: Value } {
    const tensors = layers.map((layer) => this.#weights(`${layer}.weight`));
    const mixed = this.#mix(x);
    const largest = this.op('ReduceMax', [this.op('Abs', [mixed]), this.integers(-1)]);
    const peaks = this.op('Max', [largest, this.constant(Float32Array.of(LEAST_PEAK), [])]);
    const levelled = this.op('Mul', [mixed, this.op('Reciprocal', [peaks])]);
    const joined = this.op('Mul', [this.#multiply(levelled, tensors), peaks]);
    const widths = tensors.map(({ shape: [outputs = 0] }) => outputs);
    return this.#split(joined, widths) as { [Index in keyof Layers]: Value };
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

  /**
   * Multiplies by layers side by side, with one scale an output. On a CPU without VNNI that is two to three times as
   * fast as `linear`. It bears so few scales only because the input and the weights are both mixed.
   */
  #multiply(mixed: Value, layers: StoredTensor[], bias = ''): Value {
    const weights = mix(widen(...layers.map(({ bfloat16 }) => bfloat16)));
    const N = layers.reduce((sum, { shape: [outputs = 0] }) => sum + outputs, 0);
    const { levels, scales } = quantizeByOutput(weights, N);
    const operands = [mixed, this.constant(levels, [weights.length / N, N]), this.constant(scales, [N]), '', bias];
    return this.op('com.microsoft:DynamicQuantizeMatMul', operands);
  }

  /** `mix`, in the graph. */
  #mix(x: Value): Value {
    this.#mixer ??= this.constant(mix(IDENTITY.slice()), [BLOCK, BLOCK]);
    return this.reshape(this.op('MatMul', [this.reshape(x, 0, 0, -1, BLOCK), this.#mixer]), 0, 0, -1);
  }

  #split(x: Value, widths: number[]): Value[] {
    const rest = widths.slice(1).map((_, index) => `${x}.${index}`);
    return [rest.length ? this.op('Split', [x, this.integers(...widths)], { axis: -1 }, rest) : x, ...rest];
  }
}
