// The arithmetic of keeping a request within a model's limits. Pure.

/** Which of the new pictures go, given how many images each is. The earliest come first; none goes in part. */
export function withinCount(counts: readonly number[], maxImages: number): boolean[] {
  let room = maxImages;
  return counts.map((count) => {
    const fits = count <= room;
    if (fits) room -= count;
    return fits;
  });
}

/** The size to which the largest images must shrink for all to fit in `room`, or `undefined` if they fit already. */
export function byteCap(sizes: readonly number[], room: number): number | undefined {
  let left = room;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [i, size] of ascending.entries()) {
    const share = Math.floor(left / (ascending.length - i));
    if (size > share) return share;
    left -= size;
  }
  return undefined;
}

/**
 * How many of `total` old things give way when only the newest `fitting` would fit.
 * The answer moves in steps of up to half of what fits, so most requests start as the one before did
 * and the provider's cache holds. It needs no memory of earlier requests, so a restart changes nothing.
 */
export function countToDrop(total: number, fitting: number): number {
  if (fitting >= total) return 0;
  const step = 2 ** Math.floor(Math.log2(Math.max(1, fitting / 2)));
  return Math.ceil((total - fitting) / step) * step;
}
