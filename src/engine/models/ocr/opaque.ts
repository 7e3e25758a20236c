import type { Pixels } from '../../../image/pixels.ts';
import type { Raster } from './raster.ts';

/** Text lighter than this would be lost on white. */
const LIGHT = 170;

/** Puts a transparent picture on white, or on black if what it shows is light. */
export function opaque({ data, width, height, channels }: Pixels): Raster {
  if (channels === 3) return { data, width, height };
  const ground = rimBrightness(data) > LIGHT ? 0 : 255;
  const flat = new Uint8Array(width * height * 3);
  for (let from = 0, to = 0; to < flat.length; from++) {
    const alpha = (data[from + 3] ?? 0) / 255;
    for (let channel = 0; channel < 3; channel++) flat[to++] = ground + ((data[from++] ?? 0) - ground) * alpha;
  }
  return { data: flat, width, height };
}

/** The mean over the edges where what shows meets the ground, since only they depend on its colour. */
function rimBrightness(rgba: Uint8Array): number {
  let [sum, weight] = [0, 0];
  for (let at = 4; at < rgba.length; at += 4) {
    const step = (rgba[at + 3] ?? 0) - (rgba[at - 1] ?? 0);
    if (step <= 0) continue;
    sum += (step * ((rgba[at] ?? 0) + 2 * (rgba[at + 1] ?? 0) + (rgba[at + 2] ?? 0))) / 4;
    weight += step;
  }
  return weight && sum / weight;
}
