/** A bfloat16 is the upper half of a float32. */
export function widen(halves: Uint16Array): Float32Array {
  const words = new Uint32Array(halves);
  for (let i = 0; i < words.length; i++) words[i] = (words[i] ?? 0) << 16;
  return new Float32Array(words.buffer);
}
