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
