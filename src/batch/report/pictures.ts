// The pictures of a report: a page, and a cut-out around each of its values.
import type { Sharp } from 'sharp';
import { enclosing, intersection, type Region, type Size, scaled } from '../../image/geometry.ts';
import { cropped, pipelineOf, resized } from '../../image/pixels.ts';
import type { Source } from '../../media/source.ts';
import { surroundings } from '../values.ts';

/** A page is drawn once, no larger than this, and all its pictures are cut from that. */
const MAX_PIXELS = 8e6;
const PAGE_SIZE: Size = { width: 640, height: 2400 };
const CUT_OUT_SIZE: Size = { width: 800, height: 320 };
const QUALITY = 60;

export interface Picture extends Size {
  url: string;
  /** The part of the page that it shows. */
  region: Region;
}

export interface DrawnPage {
  whole(): Promise<Picture>;
  around(box: Region): Promise<Picture | undefined>;
}

/** Throws `Unshowable`. */
export async function drawPage(source: Source, number: number): Promise<DrawnPage> {
  const page = await source.page(number);
  const all = { x: 0, y: 0, ...page.size };
  const scale = Math.min(page.vectorScale ?? 1, Math.sqrt(MAX_PIXELS / (all.width * all.height)));
  const pixels = await page.draw(all, scaled(all, scale));

  const cut = async (region: Region, most: Size): Promise<Picture> => {
    const wanted = enclosing({
      x: region.x * scale,
      y: region.y * scale,
      width: region.width * scale,
      height: region.height * scale,
    });
    const [width, height] = [Math.min(wanted.width, pixels.width), Math.min(wanted.height, pixels.height)];
    const [x, y] = [Math.min(wanted.x, pixels.width - width), Math.min(wanted.y, pixels.height - height)];
    const size = scaled({ width, height }, Math.min(1, most.width / width, most.height / height));
    return { region, ...size, url: await urlOf(resized(cropped(pipelineOf(pixels), { x, y, width, height }), size)) };
  };
  return {
    whole: () => cut(all, PAGE_SIZE),
    async around(box) {
      const region = intersection(surroundings(box), all);
      return region?.width && region.height ? cut(region, CUT_OUT_SIZE) : undefined;
    },
  };
}

async function urlOf(pipeline: Sharp): Promise<string> {
  const bytes = await pipeline.flatten({ background: 'white' }).webp({ quality: QUALITY, effort: 1 }).toBuffer();
  return `data:image/webp;base64,${bytes.toString('base64')}`;
}
