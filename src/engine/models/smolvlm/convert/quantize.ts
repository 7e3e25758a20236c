/** How many weights share one scale. */
export const BLOCK = 64;
/** The level that stands for zero. */
export const ZERO = 128;

export interface Quantized {
  levels: Uint8Array;
  scales: Float32Array;
}

/** Rounds weights to 8 bits, so that each is close to `(level - ZERO) * scale`. */
export function quantize(weights: Float32Array): Quantized {
  const levels = new Uint8Array(weights.length).fill(ZERO);
  const scales = new Float32Array(weights.length / BLOCK);
  for (let block = 0; block < scales.length; block++) {
    const start = block * BLOCK;
    let peak = 0;
    for (let i = start; i < start + BLOCK; i++) peak = Math.max(peak, Math.abs(weights[i] ?? 0));
    if (peak === 0) continue;
    const scale = peak / (ZERO - 1);
    scales[block] = scale;
    for (let i = start; i < start + BLOCK; i++) levels[i] = ZERO + Math.round((weights[i] ?? 0) / scale);
  }
  return { levels, scales };
}

/** AVX2 adds two products of a weight and a byte in 16 bits, which larger levels would overflow. */
export const COARSE_PEAK = 64;

/** Rounds each of a layer's `outputs` rows to one scale, and writes it as a column: a weight is `level * scale`. */
export function quantizeByOutput(weights: Float32Array, outputs: number): { levels: Int8Array; scales: Float32Array } {
  const inputs = weights.length / outputs;
  const levels = new Int8Array(weights.length);
  const scales = Float32Array.from({ length: outputs }, (_, output) => {
    const row = weights.subarray(output * inputs, (output + 1) * inputs);
    let peak = 0;
    for (let input = 0; input < inputs; input++) peak = Math.max(peak, Math.abs(row[input] ?? 0));
    const scale = peak / COARSE_PEAK;
    for (let input = 0; input < inputs; input++) {
      // Several times as fast as Math.round.
      levels[input * outputs + output] = Math.floor((row[input] ?? 0) / scale + 0.5);
    }
    return scale;
  });
  return { levels, scales };
}

/**
 * The Hadamard transform of each block, in place. It spreads an outlier evenly over its block, and since it is a
 * rotation, the product of two vectors is the same after both have been mixed.
 */
export function mix(values: Float32Array): Float32Array {
  for (let start = 0; start < values.length; start += BLOCK) {
    for (let gap = 1; gap < BLOCK; gap *= 2) {
      // Each `i` whose `gap` bit is clear.
      for (let i = start; i < start + BLOCK; i = (i + gap + 1) & ~gap) {
        const a = values[i] ?? 0;
        const b = values[i + gap] ?? 0;
        values[i] = (a + b) * Math.SQRT1_2;
        values[i + gap] = (a - b) * Math.SQRT1_2;
      }
    }
  }
  return values;
}
