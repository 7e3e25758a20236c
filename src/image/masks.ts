// Opaque boxes on pixels.
import { enclosing, intersection, type Region } from './geometry.ts';
import type { Pixels } from './pixels.ts';

/** Black would not show in a dark terminal. */
const GREY = 112;

/** A copy of pixels that show the part `shown` of a page, with these boxes of the page painted over. */
export function paintMasks<Drawn extends Pixels>(pixels: Drawn, shown: Region, boxes: Region[]): Drawn {
  const { width, height, channels } = pixels;
  const data = Buffer.from(pixels.data);
  const colour = Buffer.from([GREY, GREY, GREY, 255].slice(0, channels));
  const [across, down] = [width / shown.width, height / shown.height];
  for (const box of boxes) {
    const part = intersection(box, shown);
    if (!part?.width || !part.height) continue;
    const [x, y] = [(part.x - shown.x) * across, (part.y - shown.y) * down];
    const area = enclosing({ x, y, width: part.width * across, height: part.height * down });
    const [left, right] = [Math.min(area.x, width), Math.min(area.x + area.width, width)];
    for (let row = area.y; row < Math.min(area.y + area.height, height); row++) {
      data.fill(colour, (row * width + left) * channels, (row * width + right) * channels);
    }
  }
  return { ...pixels, data };
}

/** Whether a line of text has a mask in it, at least as long as the line is high. JPEG may have shifted its colour. */
export function holdsMask({ data, width, height, channels }: Pixels): boolean {
  const rows = [0.3, 0.5, 0.7].map((share) => Math.floor(share * height));
  const isGrey = (at: number): boolean => data.subarray(at, at + 3).every((value) => Math.abs(value - GREY) <= 4);
  let run = 0;
  for (let x = 0; x < width && run < height; x++) {
    run = rows.every((y) => isGrey((y * width + x) * channels)) ? run + 1 : 0;
  }
  return run >= height;
}
