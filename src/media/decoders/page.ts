// What a decoder gives: pages, and their drawings.
import type { Sharp } from 'sharp';
import type { Region, Size } from '../../image/geometry.ts';
import type { Pixels } from '../../image/pixels.ts';
import type { Omission } from '../omissions.ts';
import type { Change } from '../receipt.ts';

/** The pages or frames of an open file. Numbers count from 1, and `Source` has checked them. */
export interface Pages {
  count: number;
  page(number: number): Page | Promise<Page>;
}

/** Opening a page reads headers and checks the limits; only `draw` spends memory on pixels. */
export interface Page {
  /** Upright. */
  size: Size;
  /** A screenshot, scan or drawing, which JPEG would smear. */
  lossless: boolean;
  /** For a drawing, which can be rendered at any size: the scale at which it reads well. */
  vectorScale?: number;
  /** The file without its metadata, if a server would read that just as we do. */
  plain?: () => Buffer;
  /** What drawing changes, beyond size. */
  changes: Change[];
  /** What every drawing of it leaves out. */
  omissions?: Omission[];
  /** The `box` of the page at `size`: upright, and in sRGB. */
  draw(box: Region, size: Size): Promise<Drawing>;
  /** For a page with text of its own: the same without that text, so that a stamp under it can be read. */
  drawWithoutText?(box: Region, size: Size): Promise<Drawing>;
  /** For an opaque photo: the same, streamed into an encoder, so that its pixels are never all in memory. */
  pipe?: Pipe;
}

export interface Drawing extends Pixels {
  /** What a viewer would show of the page, and these pixels do not. */
  omissions?: Omission[];
}

export type Pipe = <Result>(box: Region, size: Size, into: (pipeline: Sharp) => Promise<Result>) => Promise<Result>;

export function singlePage(page: Page): Pages {
  return { count: 1, page: () => page };
}

/** The page, for callers that each need the same drawing of it. It holds the last one. */
export function withSharedDrawing(page: Page): Page {
  let last: { key: string; drawing: Promise<Drawing> } | undefined;
  const draw: Page['draw'] = (box, size) => {
    const key = [box.x, box.y, box.width, box.height, size.width, size.height].join();
    if (last?.key !== key) last = { key, drawing: page.draw(box, size) };
    return last.drawing;
  };
  return { ...page, draw };
}
