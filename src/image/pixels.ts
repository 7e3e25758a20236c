import sharp, { type Sharp } from 'sharp';
import type { Region, Size } from './geometry.ts';
import { noteSharpLoaded } from './late-tuning.ts';
import { MAX_DECODE_SECONDS } from './limits.ts';
import { tuneSharp } from './tuning.ts';

noteSharpLoaded(tuneSharp);

/** Eight bits a channel: RGB, or RGBA with straight alpha. */
export interface Pixels extends Size {
  data: Uint8Array;
  channels: 3 | 4;
}

export function pipelineOf({ data, width, height, channels }: Pixels): Sharp {
  return sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
}

export async function pixelsOf(pipeline: Sharp): Promise<Pixels> {
  const { data, info } = await pipeline
    .toColourspace('srgb')
    .timeout({ seconds: MAX_DECODE_SECONDS })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, channels: info.channels === 4 ? 4 : 3 };
}

export function cropped(pipeline: Sharp, { x, y, width, height }: Region): Sharp {
  return pipeline.extract({ left: x, top: y, width, height });
}

export function resized(pipeline: Sharp, { width, height }: Size): Sharp {
  return pipeline.resize(width, height, { fit: 'fill' });
}

export function flatten(pixels: Pixels, grey: number): Promise<Pixels> {
  return pixelsOf(pipelineOf(pixels).flatten({ background: { r: grey, g: grey, b: grey } }));
}
