// Turns an original into exactly the bytes that one model gets.
import { createHash } from 'node:crypto';
import { chooseBackdrop } from './colour/backdrop.ts';
import { whyNotAPicture, whyUndecodable } from './decoders/failures.ts';
import { decoderFor } from './decoders/index.ts';
import type { Page } from './decoders/page.ts';
import { type Encoded, encode, jpegOf, paddedSize } from './encode.ts';
import { type FileType, sniff } from './file-type.ts';
import { type Region, sameSize } from './geometry.ts';
import { type Layout, layOut } from './layout.ts';
import { FILE_LIMIT, type FitLimits, type WireType } from './limits.ts';
import type { View } from './picture.ts';
import { cropped, type Pixels, pipelineOf, pixelsOf } from './pixels.ts';
import type { Change, ImageFacts } from './receipt.ts';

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
}

export interface Fit extends Pick<Layout, 'box' | 'rest' | 'cramped'>, Pick<Page, 'pages' | 'text' | 'omitted'> {
  original: ImageFacts;
  /** One, or the tiles of a long picture. */
  images: FittedImage[];
  changes: Change[];
}

/** Throws `Unshowable`. The picture is decoded once, and that is also the check that it is sound. */
export async function fit(bytes: Buffer, view: View, limits: FitLimits): Promise<Fit> {
  if (bytes.length > FILE_LIMIT.bytes) throw FILE_LIMIT.error;
  const type = sniff(bytes);
  if (!type?.format) throw whyNotAPicture(bytes, type);
  try {
    const page = await decoderFor(type.format)(bytes, view.page ?? 1);
    const layout = layOut(page, view.region, limits);
    return {
      ...(await render(page, type, layout, limits)),
      original: { mimeType: type.mimeType, bytes: bytes.length, ...page.size },
      pages: page.pages,
      text: view.region ? undefined : page.text,
      omitted: page.omitted,
      box: layout.box,
      rest: layout.rest,
      cramped: layout.cramped,
    };
  } catch (error) {
    throw whyUndecodable(error, type);
  }
}

type Rendered = Pick<Fit, 'images' | 'changes'>;

async function render(page: Page, type: FileType, layout: Layout, limits: FitLimits): Promise<Rendered> {
  const { box, canvas, tiles } = layout;
  const changes = new Set(page.changes);
  if (!sameSize(box, page.size)) changes.add('cropped');
  if (!sameSize(canvas, box)) changes.add('resized');
  if (tiles.length > 1) changes.add('tiled');
  if (!sameSize(canvas, paddedSize(canvas))) changes.add('padded');
  const whole = (mimeType: WireType, data: Buffer): Rendered => ({
    images: [seal({ mimeType, data, content: canvas }, box)],
    changes: [...changes],
  });

  const ownType = limits.types.find((taken) => taken === type.mimeType);
  const plain = ownType && [...changes].every((change) => change === 'metadata-removed') && page.plain?.();
  if (!plain && page.pipe && !changes.has('tiled') && !changes.has('padded')) {
    const photo = await page.pipe(box, canvas, jpegOf);
    if (photo.length <= limits.maxBytes) return whole('image/jpeg', photo);
  }

  const drawn = await page.draw(box, canvas);
  const backdrop = chooseBackdrop(drawn);
  if (plain && backdrop === undefined && plain.length <= limits.maxBytes) return whole(ownType, plain);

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
  return { images, changes: [...changes] };
}

function flatten(pixels: Pixels, grey: number): Promise<Pixels> {
  return pixelsOf(pipelineOf(pixels).flatten({ background: { r: grey, g: grey, b: grey } }));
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
    sha256: createHash('sha256').update(data).digest('hex'),
    shows,
    scale: Math.max(content.width, content.height) / Math.max(shows.width, shows.height),
  } as FittedImage;
}
