// Turns an original into exactly the bytes that one model gets.

import { chooseBackdrop } from '../image/colour/backdrop.ts';
import { type Encoded, encode, jpegOf, paddedSize } from '../image/encode.ts';
import { type Region, sameSize } from '../image/geometry.ts';
import { clip, type Layout, layOut } from '../image/layout.ts';
import type { FitLimits, WireType } from '../image/limits.ts';
import { cropped, flatten, pipelineOf, pixelsOf } from '../image/pixels.ts';
import { whyUndecodable } from './decoders/failures.ts';
import type { Page } from './decoders/page.ts';
import { linesOfFile } from './lines/file-lines.ts';
import { markdownOf } from './lines/tables/written.ts';
import type { Masker, PagePlace } from './masker.ts';
import type { FileType } from './media.ts';
import type { Omission } from './omissions.ts';
import type { View } from './picture.ts';
import type { Change, ImageFacts, PageCoverage } from './receipt.ts';
import { hash, type Source } from './source.ts';
import type { KeyFrames } from './video/video.ts';

declare const fitted: unique symbol;

/** The only kind of picture that an adapter accepts. Only `fit` makes one. */
export interface FittedImage extends ImageFacts {
  readonly [fitted]: true;
  type: 'image';
  mimeType: WireType;
  base64: string;
  sha256: string;
  /** The part of the original that it shows. */
  shows: Region;
  /** Its pixels for each of the original's. */
  scale: number;
  /** Among the pages of a document. */
  page?: number;
  /** Its time in a video, in seconds. */
  at?: number;
}

export interface Fit {
  original: ImageFacts;
  /** What was asked for, with its region clipped to the page. */
  view: View;
  /** The part of the page that the images show. */
  box: Region;
  /** One, the tiles of a long picture, or the frames of a video. */
  images: FittedImage[];
  changes: Change[];
  omissions: Omission[];
  /** Set by `joinPages`: the fit of each page, and which pages go as pictures and as text. */
  document?: PageCoverage & { pages: Fit[] };
  /** Set for a video. `images` are the first of these that fit. */
  keyFrames?: KeyFrames;
  /** The words that a document has for a whole page. */
  text?: string;
  /** Whether `text` lacks some of the page's words because the file garbles them. */
  textIsPartial: boolean;
}

/** A page or a frame as the model may see it. */
export type ShownPage = (page: Page, place: PagePlace['place'], region?: Region) => Page | Promise<Page>;

/** Throws `Unshowable`. The picture is decoded once, and that is also the check that it is sound. */
export async function fit(
  source: Source,
  view: View,
  limits: FitLimits,
  shown: ShownPage = (page) => page,
  masker?: Pick<Masker, 'lines'>,
): Promise<Fit> {
  const number = view.page ?? 1;
  const page = await source.page(number);
  const region = view.region && clip(view.region, page.size);
  const layout = layOut(page, region, limits);
  const { images, changes, omissions } = await render(
    await shown(page, number, region),
    source.type,
    layout,
    limits,
  ).catch((error: unknown) => {
    throw whyUndecodable(error, source.type);
  });
  const pageText = region ? undefined : await source.text(number);
  const lines = pageText && linesOfFile(pageText.words, [], pageText.rules);
  return {
    original: { mimeType: source.type.mimeType, bytes: source.byteLength, ...page.size },
    view: { page: number, region },
    box: layout.box,
    images,
    changes,
    omissions: [...(await otherPages(source, number)), ...(page.omissions ?? []), ...omissions, ...leftOutBy(layout)],
    text: lines && markdownOf(masker?.lines(lines) ?? lines),
    textIsPartial: Boolean(pageText?.unreadable.length),
  };
}

async function otherPages(source: Source, shown: number): Promise<Omission[]> {
  const count = await source.pageCount();
  const unit = (await source.has('video')) ? 'frame' : 'page';
  return count > 1 ? [{ kind: 'other-pages', unit, shown, count }] : [];
}

function leftOutBy({ rest, cramped }: Layout): Omission[] {
  const omissions: Omission[] = [];
  if (rest) omissions.push({ kind: 'rest', region: rest });
  if (cramped) omissions.push({ kind: 'small-print' });
  return omissions;
}

export type Rendered = Pick<Fit, 'images' | 'changes' | 'omissions'>;

export async function render(page: Page, type: FileType, layout: Layout, limits: FitLimits): Promise<Rendered> {
  const { box, canvas, tiles } = layout;
  const changes = new Set(page.changes);
  if (!sameSize(box, page.size)) changes.add('cropped');
  if (!sameSize(canvas, box)) changes.add('resized');
  if (tiles.length > 1) changes.add('tiled');
  if (!sameSize(canvas, paddedSize(canvas))) changes.add('padded');
  const whole = (mimeType: WireType, data: Buffer, omissions: Omission[] = []): Rendered => ({
    images: [seal({ mimeType, data, content: canvas }, box)],
    changes: [...changes],
    omissions,
  });

  const ownType = limits.types.find((taken) => taken === type.mimeType);
  const plain = ownType && [...changes].every((change) => change === 'metadata-removed') && page.plain?.();
  if (!plain && page.pipe && !changes.has('tiled') && !changes.has('padded')) {
    const photo = await page.pipe(box, canvas, jpegOf);
    if (photo.length <= limits.maxBytes) return whole('image/jpeg', photo);
  }

  const { omissions = [], ...drawn } = await page.draw(box, canvas);
  const backdrop = chooseBackdrop(drawn);
  if (plain && backdrop === undefined && plain.length <= limits.maxBytes) return whole(ownType, plain, omissions);

  if (backdrop !== undefined) changes.add('flattened');
  const opaque = backdrop === undefined ? drawn : await flatten(drawn, backdrop);
  const images = await Promise.all(
    tiles.map(async (tile) => {
      const pixels = tiles.length > 1 ? await pixelsOf(cropped(pipelineOf(opaque), tile)) : opaque;
      const encoded = await encode(pixels, page.lossless, limits.maxBytes);
      if (encoded.mimeType !== type.mimeType) changes.add('converted');
      if (!sameSize(encoded.content, tile)) changes.add('resized');
      return seal(encoded, onOriginal(tile, layout));
    }),
  );
  return { images, changes: [...changes], omissions };
}

function onOriginal(tile: Region, { box, canvas }: Layout): Region {
  const across = (length: number): number => Math.round((length * box.width) / canvas.width);
  const down = (length: number): number => Math.round((length * box.height) / canvas.height);
  return { x: box.x + across(tile.x), y: box.y + down(tile.y), width: across(tile.width), height: down(tile.height) };
}

function seal({ mimeType, data, content }: Encoded, shows: Region): FittedImage {
  return {
    type: 'image',
    mimeType,
    bytes: data.length,
    ...paddedSize(content),
    base64: data.toString('base64'),
    sha256: hash(data),
    shows,
    scale: Math.max(content.width, content.height) / Math.max(shows.width, shows.height),
  } as FittedImage;
}
