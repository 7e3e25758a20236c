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
    const scale = row.reduce((peak, weight) => Math.max(peak, Math.abs(weight)), 0) / COARSE_PEAK;
    for (let input = 0; input < inputs; input++)
      levels[input * outputs + output] = Math.round((row[input] ?? 0) / scale);
    return scale;
  });
  return { levels, scales };
}
