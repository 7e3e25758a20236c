import type { Sharp } from 'sharp';
import { type Size, scaled } from './geometry.ts';
import { MAX_DECODE_SECONDS, MIN_EDGE, type WireType } from './limits.ts';
import { type Pixels, pipelineOf, resized } from './pixels.ts';

const QUALITY = 85;
/** Below this quality, fewer pixels read better than coarser ones. */
const THRIFTY_QUALITY = 70;

export interface Encoded {
  mimeType: WireType;
  data: Buffer;
  /** The size of the content, without the padding of a short edge. */
  content: Size;
}

/** Encodes opaque pixels in the best way that stays within `maxBytes`. */
export async function encode(pixels: Pixels, lossless: boolean, maxBytes: number): Promise<Encoded> {
  let content: Size = { width: pixels.width, height: pixels.height };
  const prepared = (): Sharp => padded(resized(pipelineOf(pixels), content), content).removeAlpha();
  const jpeg = (quality: number): Promise<Buffer> => jpegOf(prepared(), quality, lossless);

  if (lossless) {
    const data = await prepared().png().toBuffer();
    if (data.length <= maxBytes) return { mimeType: 'image/png', data, content };
  }
  let data = await jpeg(QUALITY);
  if (data.length > maxBytes) data = await jpeg(THRIFTY_QUALITY);
  while (data.length > maxBytes && Math.max(content.width, content.height) > MIN_EDGE) {
    content = scaled(content, 0.9 * Math.sqrt(maxBytes / data.length));
    data = await jpeg(THRIFTY_QUALITY);
  }
  return { mimeType: 'image/jpeg', data, content };
}

export function jpegOf(pipeline: Sharp, quality: number = QUALITY, fullColour = false): Promise<Buffer> {
  // Tuning the Huffman tables takes twice as long as all the rest of encoding, for about 1% of a photo's bytes.
  return pipeline
    .timeout({ seconds: MAX_DECODE_SECONDS })
    .jpeg({ quality, chromaSubsampling: fullColour ? '4:4:4' : '4:2:0', optimiseCoding: false })
    .toBuffer();
}

export function paddedSize({ width, height }: Size): Size {
  return { width: Math.max(width, MIN_EDGE), height: Math.max(height, MIN_EDGE) };
}

/** To the right and below, so that coordinates keep their meaning. */
function padded(pipeline: Sharp, content: Size): Sharp {
  const { width, height } = paddedSize(content);
  return pipeline.extend({ right: width - content.width, bottom: height - content.height, background: 'white' });
}
