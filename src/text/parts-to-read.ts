// The parts of a page whose text only pixels hold.

import { holdsCentreOf, intersection, type Region, type Size, scaled, union } from '../image/geometry.ts';
import type { Page } from '../media/decoders/page.ts';
import type { EmbeddedText } from '../media/page-text.ts';

/**
 * Which pixels are read. `none`: no OCR is needed. `scans`: pages that are mostly a picture, or garbled.
 * `figures`: smaller pictures too. `stamps`: the smallest too, once an OCR model is installed.
 * `all`: also those that lie behind the file's text.
 */
export type Depth = 'none' | 'scans' | 'figures' | 'stamps' | 'all';

export interface Part {
  region: Region;
  /** A stamp or a logo. */
  isStamp?: boolean;
}

/** The least share of a page that its pictures must cover to be read as one part. */
const MIN_PICTURE_SHARE = { scans: 0.5, figures: 0.04, stamps: 0.04, all: 0 };
/** A picture that has this much of the file's text on it is a backdrop, or a scan that was read already. */
const COVERED_SHARE = 0.03;
/** In points, a smaller picture is a rule or an icon. Of the page, a larger one with text on it is a backdrop. */
const STAMP = { thickness: 6, length: 18, share: 0.15 };
/** More small pictures than this are read together. */
const MAX_STAMPS = 3;
/** In points. OCR needs a margin around a word. */
const MARGIN = 6;
const BLANK_CHECK_EDGE = 400;

/** They do not overlap. */
export async function partsToRead(
  page: Page,
  own: EmbeddedText | undefined,
  depth: Exclude<Depth, 'none'>,
): Promise<Part[]> {
  const whole = { x: 0, y: 0, ...page.size };
  if (!own || own.verdict === 'garbled') return [{ region: whole }];
  // Text may be drawn as outlines, which are neither characters nor a picture.
  if (own.verdict === 'none') return (await isBlank(page)) ? [] : [{ region: whole }];
  const isCovered = (image: Region): boolean =>
    own.words.reduce((sum, { box }) => sum + (holdsCentreOf(image, box) ? areaOf(box) : 0), 0) >
    COVERED_SHARE * areaOf(image);
  const images = depth === 'all' ? own.images : own.images.filter((image) => !isCovered(image));
  // Scanners may cut a page into strips, so pictures count together.
  const share = images.reduce((sum, image) => sum + areaOf(image), 0) / areaOf(whole);
  const figures = share > MIN_PICTURE_SHARE[depth] ? images : [];
  const main = [...figures, ...(depth === 'scans' ? [] : own.unreadable.map(padded))];

  const hasStampSize = (image: Region): boolean =>
    Math.min(image.width, image.height) >= STAMP.thickness &&
    Math.max(image.width, image.height) >= STAMP.length &&
    areaOf(image) <= STAMP.share * areaOf(whole);
  const stamps =
    depth === 'stamps' ? own.images.filter((it) => !figures.includes(it) && hasStampSize(it)).map(padded) : [];
  const overlap = (): boolean => stamps.some((a, i) => stamps.slice(0, i).some((b) => intersection(a, b)));
  const regions = stamps.length > MAX_STAMPS || overlap() ? [stamps.reduce(union)] : stamps;
  const parts = regions.map((region) => ({ region, isStamp: true }));
  if (!main.length) return parts;
  const region = main.reduce(union);
  return regions.some((it) => intersection(it, region))
    ? [{ region: regions.reduce(union, region) }]
    : [{ region }, ...parts];
}

function padded({ x, y, width, height }: Region): Region {
  return { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
}

async function isBlank(page: Page): Promise<boolean> {
  const size = scaled(page.size, BLANK_CHECK_EDGE / Math.max(page.size.width, page.size.height));
  const { data, channels } = await page.draw({ x: 0, y: 0, ...page.size }, size);
  return data.every((value, i) => value === data[i % channels]);
}

function areaOf({ width, height }: Size): number {
  return width * height;
}
