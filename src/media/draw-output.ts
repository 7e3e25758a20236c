// Draws a page or a frame for a person, with marks. No model's limits apply.

import { chooseBackdrop } from '../image/colour/backdrop.ts';
import { type Encoded, encode } from '../image/encode.ts';
import { enclosing, intersection, type Region } from '../image/geometry.ts';
import { layOut } from '../image/layout.ts';
import { MAX_IMAGE_BYTES } from '../image/limits.ts';
import { drawMarks } from '../image/marks/draw.ts';
import { flatten } from '../image/pixels.ts';
import type { Page } from './decoders/page.ts';
import type { Omission } from './omissions.ts';
import type { OutputMark } from './output.ts';

const USUAL_EDGE = 2400;
/** A long picture keeps this much of its short edge, so that it can be read, up to that length. */
const LONG = { shortEdge: 1280, maxEdge: 16_000 };

/** The boxes of `marks` lie within `region`. */
export async function drawOutput(
  page: Page,
  region: Region | undefined,
  marks: OutputMark[],
): Promise<Encoded & { omissions: Omission[] }> {
  const { width, height } = region ?? page.size;
  const length = Math.round((LONG.shortEdge * Math.max(width, height)) / Math.min(width, height));
  const maxEdge = Math.min(LONG.maxEdge, Math.max(USUAL_EDGE, length));
  const { box, canvas } = layOut(page, region, { maxEdge, maxTiles: 1, coverAll: true, untiled: true });
  const { omissions = [], ...drawn } = await page.draw(box, canvas);
  const backdrop = chooseBackdrop(drawn);
  const opaque = backdrop === undefined ? drawn : await flatten(drawn, backdrop);

  const [across, down] = [canvas.width / box.width, canvas.height / box.height];
  const onCanvas = ({ x, y, width, height }: Region): Region | [] => {
    const scaled = { x: (x - box.x) * across, y: (y - box.y) * down, width: width * across, height: height * down };
    return intersection(enclosing(scaled), { x: 0, y: 0, ...canvas }) ?? [];
  };
  const placed = marks.map((mark) => ({ ...mark, boxes: mark.boxes.flatMap(onCanvas) }));
  const pixels = marks.length ? await drawMarks(opaque, placed) : opaque;
  const encoded = await encode(pixels, page.lossless, MAX_IMAGE_BYTES);
  return { ...encoded, omissions: [...(page.omissions ?? []), ...omissions] };
}
