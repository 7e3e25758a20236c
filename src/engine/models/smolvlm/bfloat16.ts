/** A bfloat16 is the upper half of a float32. Several arrays are joined. */
export function widen(...arrays: Uint16Array[]): Float32Array {
  const words = new Uint32Array(arrays.reduce((sum, { length }) => sum + length, 0));
  let to = 0;
  for (const halves of arrays) for (let i = 0; i < halves.length; i++) words[to++] = (halves[i] ?? 0) << 16;
  return new Float32Array(words.buffer);
}
