// A picture as brightness and colour apart, since compression treats them so differently.
import type { Size } from '../geometry.ts';
import type { Pixels } from '../pixels.ts';

/** One byte a pixel. */
export interface Plane extends Size {
  data: Uint8Array;
}

/** YCbCr as in a JPEG: the colours have half the width and half the height. */
export interface Planes {
  luma: Plane;
  blue: Plane;
  red: Plane;
}

export function emptyPlane(width: number, height: number): Plane {
  return { width, height, data: new Uint8Array(width * height) };
}

export function brightnessAt(rgb: Uint8Array, at: number): number {
  return (77 * (rgb[at] ?? 0) + 150 * (rgb[at + 1] ?? 0) + 29 * (rgb[at + 2] ?? 0)) >> 8;
}

export function planesOf({ data, width, height, channels }: Pixels): Planes {
  const luma = emptyPlane(width, height);
  const [blue, red] = [emptyPlane(width >> 1, height >> 1), emptyPlane(width >> 1, height >> 1)];
  const sumOfFour = (from: Uint8Array, at: number, step: number): number =>
    (from[at] ?? 0) + (from[at + step] ?? 0) + (from[at + step * width] ?? 0) + (from[at + step * (width + 1)] ?? 0);
  for (let at = 0; at < luma.data.length; at++) luma.data[at] = brightnessAt(data, at * channels);
  for (let y = 0, to = 0; y < blue.height; y++) {
    for (let x = 0, at = 2 * y * width; x < blue.width; x++, to++, at += 2) {
      const grey = sumOfFour(luma.data, at, 1);
      blue.data[to] = 128 + ((143 * (sumOfFour(data, at * channels + 2, channels) - grey)) >> 10);
      red.data[to] = 128 + ((181 * (sumOfFour(data, at * channels, channels) - grey)) >> 10);
    }
  }
  return { luma, blue, red };
}

/** The mean of each square of `factor` pixels, which is what a renderer draws at the smaller scale. */
export function shrunk({ data, width, height, channels }: Pixels, factor: number): Pixels {
  const size = { width: Math.floor(width / factor), height: Math.floor(height / factor) };
  const result = new Uint8Array(size.width * size.height * 3);
  const area = factor * factor;
  for (let y = 0, to = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++, to += 3) {
      let [red, green, blue] = [area >> 1, area >> 1, area >> 1];
      for (let row = 0; row < factor; row++) {
        const start = ((y * factor + row) * width + x * factor) * channels;
        for (let at = start; at < start + factor * channels; at += channels) {
          red += data[at] ?? 0;
          green += data[at + 1] ?? 0;
          blue += data[at + 2] ?? 0;
        }
      }
      result[to] = red / area;
      result[to + 1] = green / area;
      result[to + 2] = blue / area;
    }
  }
  return { ...size, channels: 3, data: result };
}

/** By the weights 1, 2, 1, across and down. */
export function blurred({ data, width, height }: Plane): Plane {
  const result = emptyPlane(width, height);
  for (let y = 0, at = 0; y < height; y++) {
    const [up, down] = [y > 0 ? width : 0, y < height - 1 ? width : 0];
    const column = (i: number): number => (data[i - up] ?? 0) + 2 * (data[i] ?? 0) + (data[i + down] ?? 0);
    for (let x = 0, middle = column(at), left = middle; x < width; x++, at++) {
      const right = x < width - 1 ? column(at + 1) : middle;
      result.data[at] = (left + 2 * middle + right + 8) >> 4;
      left = middle;
      middle = right;
    }
  }
  return result;
}
