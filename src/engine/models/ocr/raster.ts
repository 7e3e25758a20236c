import type { Size } from '../../../image/geometry.ts';
import type { Strip } from './strip.ts';

/** RGB, a byte a channel. */
export interface Raster extends Size {
  data: Uint8Array;
}

/** The most samples that go into a pixel, each way, when a strip is drawn smaller. */
const MAX_SAMPLES = 4;

/** Draws a strip as it is read, at `size`. Beyond the raster's edge, the edge goes on. */
export function drawStrip(source: Raster, strip: Strip, { width, height }: Size): Raster {
  const [stepX, stepY] = [strip.length / width, strip.thickness / height];
  const samples = Math.min(Math.max(1, Math.round(Math.min(stepX, stepY))), MAX_SAMPLES);
  const [cos, sin] = [Math.cos(strip.angle), Math.sin(strip.angle)];
  const data = new Uint8Array(width * height * 3);
  const sums = new Float32Array(width * 3);
  for (let row = 0; row < height; row++) {
    sums.fill(0);
    for (let subrow = 0; subrow < samples; subrow++) {
      const across = (row + (subrow + 0.5) / samples) * stepY - strip.thickness / 2;
      for (let i = 0; i < width * samples; i++) {
        const along = ((i + 0.5) / samples) * stepX - strip.length / 2;
        const x = strip.x + along * cos - across * sin;
        const y = strip.y + along * sin + across * cos;
        addSample(source, x - 0.5, y - 0.5, sums, Math.floor(i / samples) * 3);
      }
    }
    for (let i = 0; i < sums.length; i++) data[row * sums.length + i] = (sums[i] ?? 0) / samples ** 2 + 0.5;
  }
  return { data, width, height };
}

/** Bilinear. */
function addSample({ data, width, height }: Raster, atX: number, atY: number, sums: Float32Array, to: number): void {
  const x = Math.max(0, Math.min(atX, width - 1));
  const y = Math.max(0, Math.min(atY, height - 1));
  const [right, down] = [x - Math.floor(x), y - Math.floor(y)];
  const first = (Math.floor(y) * width + Math.floor(x)) * 3;
  const beside = right ? 3 : 0;
  const below = down ? width * 3 : 0;
  for (let channel = 0; channel < 3; channel++) {
    const at = first + channel;
    const upper = (data[at] ?? 0) * (1 - right) + (data[at + beside] ?? 0) * right;
    const lower = (data[at + below] ?? 0) * (1 - right) + (data[at + below + beside] ?? 0) * right;
    sums[to + channel] = (sums[to + channel] ?? 0) + upper * (1 - down) + lower * down;
  }
}

/** A byte a pixel. */
export function greyOf({ data, width, height }: Raster): Uint8Array {
  const grey = new Uint8Array(width * height);
  for (let i = 0; i < grey.length; i++) {
    grey[i] = ((data[3 * i] ?? 0) + 2 * (data[3 * i + 1] ?? 0) + (data[3 * i + 2] ?? 0)) >> 2;
  }
  return grey;
}
