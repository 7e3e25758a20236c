// How unlike two thumbnails are, by the mean colours of their blocks. Pure.

/** A difference of up to this many levels of 255 is compression noise. */
export const NOISE = 3;
/** The picture has moved when this share of its values is more than `step` off. */
const MOVED = { share: 0.003, step: 2 };

/** Stops adding once it is past `limit`. */
export function distance(a: Uint8Array, b: Uint8Array, weights?: Float32Array, limit: number = Infinity): number {
  let sum = 0;
  for (let i = 0; i < a.length && sum < limit; i++) {
    const step = Math.abs((a[i] ?? 0) - (b[i] ?? 0));
    if (step > NOISE) sum += (step - NOISE) * (weights?.[i] ?? 1);
  }
  return sum;
}

/** The blend of `a` and `b` that is most like `blocks`, by least squares. */
export function nearestBlend(blocks: Uint8Array, a: Uint8Array, b: Uint8Array): Uint8Array {
  let [along, whole] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    const step = (b[i] ?? 0) - (a[i] ?? 0);
    along += step * ((blocks[i] ?? 0) - (a[i] ?? 0));
    whole += step * step;
  }
  const share = Math.min(1, Math.max(0, along / (whole || 1)));
  const blend = new Uint8Array(a.length);
  for (let i = 0; i < a.length; i++) blend[i] = (1 - share) * (a[i] ?? 0) + share * (b[i] ?? 0) + 0.5;
  return blend;
}

/** Whether much of the picture differs, even by too little for `hasChanged`. */
export function hasMoved(a: Uint8Array, b: Uint8Array): boolean {
  let moved = 0;
  for (let i = 0; i < a.length; i++) if (Math.abs((a[i] ?? 0) - (b[i] ?? 0)) > MOVED.step) moved++;
  return moved > MOVED.share * a.length;
}
