import type { Region } from '../../../../image/geometry.ts';
import type { Raster } from '../raster.ts';

/** A network's input is `(level / 255 - mean) / deviation`, for blue, green and red in turn. */
export type Normalisation = readonly { mean: number; deviation: number }[];

/** A `box` of the raster as both networks take it: three planes of floats. */
export function planesOf({ data, width }: Raster, box: Region, normalisation: Normalisation): Float32Array {
  const planes = new Float32Array(3 * box.width * box.height);
  let to = 0;
  for (const [plane, { mean, deviation }] of normalisation.entries()) {
    const levels = new Float32Array(256).map((_, level) => (level / 255 - mean) / deviation);
    for (let y = box.y; y < box.y + box.height; y++) {
      const start = (y * width + box.x) * 3 + 2 - plane;
      for (let x = 0; x < box.width; x++) planes[to++] = levels[data[start + 3 * x] ?? 0] ?? 0;
    }
  }
  return planes;
}
