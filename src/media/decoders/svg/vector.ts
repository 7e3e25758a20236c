import type { Sharp } from 'sharp';
import { type Region, type Size, sameSize, scaled } from '../../../image/geometry.ts';
import { cropped, type Pixels, pipelineOf, pixelsOf, resized } from '../../../image/pixels.ts';

/** librsvg draws a whole page at once, so a deep zoom is drawn at most this large and then enlarged. */
const MAX_CANVAS_PIXELS = 48_000_000;
const MAX_CANVAS_EDGE = 32_000;

/** Draws the `box` of a drawing at `size`, by rendering the page at that scale and cutting the box out. */
export async function drawVector(
  page: Size,
  box: Region,
  size: Size,
  render: (canvas: Size) => Sharp,
): Promise<Pixels> {
  if (sameSize(box, page)) return pixelsOf(render(size));
  const scale = Math.min(
    Math.max(size.width / box.width, size.height / box.height),
    Math.sqrt(MAX_CANVAS_PIXELS / (page.width * page.height)),
    MAX_CANVAS_EDGE / Math.max(page.width, page.height),
  );
  const canvas = scaled(page, scale);
  const cut = scaled(box, scale);
  const x = Math.min(Math.round(box.x * scale), canvas.width - cut.width);
  const y = Math.min(Math.round(box.y * scale), canvas.height - cut.height);
  const pixels = await pixelsOf(cropped(render(canvas), { x, y, ...cut }));
  return sameSize(cut, size) ? pixels : pixelsOf(resized(pipelineOf(pixels), size));
}
