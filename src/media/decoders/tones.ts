// Pictures of measurements: heights, depths, a microscope's counts. Taken as tones, they come out white or black.
import sharp, { type Metadata, type Sharp } from 'sharp';
import { scaled } from '../../image/geometry.ts';
import { MAX_DECODE_SECONDS } from '../../image/limits.ts';
import { cropped, type Pixels } from '../../image/pixels.ts';
import type { Page } from './page.ts';

interface Range {
  low: number;
  high: number;
}

const SAMPLE_PIXELS = 1_000_000;
/** This share of the values at each end may be clipped, so that a hot pixel does not darken all the rest. */
const OUTLIERS = 0.001;
const MAX_16_BIT = 65_535;
/** Past this a float marks a gap, and is no measurement. */
const MAX_MEASUREMENT = 1e30;

/** The page with its values spread from black to white, unless they show well as they are. `index` is from 0. */
export async function withVisibleTones(
  page: Page,
  file: { bytes: Buffer; index: number; header: Metadata; noData?: number },
): Promise<Page> {
  const { bytes, index, header, noData = Number.NaN } = file;
  const { depth, space } = header;
  if (depth === 'uchar' || !/^(b-w|grey16|s?rgb(16)?|scrgb)$/.test(space)) return page;
  // sharp clips 16-bit values at zero on their way out, so signed ones are lifted above it.
  const lift = depth === 'short' ? 32_768 : 0;
  const open = (): Sharp => {
    const stored = sharp(bytes, { page: index, failOn: 'error', autoOrient: true, ignoreIcc: true });
    return (lift ? stored.linear(1, lift) : stored).removeAlpha().toColourspace(space);
  };

  const shrink = Math.min(1, Math.sqrt(SAMPLE_PIXELS / (page.size.width * page.size.height)));
  const sample = await valuesOf(open().resize({ ...scaled(page.size, shrink), fit: 'fill', kernel: 'nearest' }));
  const gap = Math.fround(noData + lift);
  const range = rangeOf(sample.values.filter((value) => Math.abs(value) < MAX_MEASUREMENT && value !== gap));
  if (showsWell(range, header)) return page;
  return {
    size: page.size,
    lossless: true,
    changes: page.changes,
    omissions: [{ kind: 'scaled-values', low: range.low - lift, high: range.high - lift }],
    async draw(box, size) {
      // Sharper kernels overshoot, by a great deal next to a gap.
      const part = cropped(open(), box).resize({ ...size, fit: 'fill', kernel: 'linear' });
      return { ...size, channels: 3, data: tonesOf(await valuesOf(part), range) };
    },
  };
}

interface Samples {
  values: Float32Array;
  channels: number;
}

async function valuesOf(pipeline: Sharp): Promise<Samples> {
  const { data, info } = await pipeline
    .timeout({ seconds: MAX_DECODE_SECONDS })
    .raw({ depth: 'float' })
    .toBuffer({ resolveWithObject: true });
  return { values: new Float32Array(data.buffer, data.byteOffset, data.length / 4), channels: info.channels };
}

function rangeOf(values: Float32Array): Range {
  values.sort();
  const without = (ends: number): Range => ({ low: values[ends] ?? 0, high: values.at(-1 - ends) ?? 0 });
  const usual = without(Math.floor(values.length * OUTLIERS));
  // On a flat ground, the outliers are the picture.
  return usual.low < usual.high ? usual : without(0);
}

function showsWell({ low, high }: Range, { depth, space }: Metadata): boolean {
  if (space === 'scrgb') return low >= 0 && high <= 1 && high > 1 / 4;
  if (depth !== 'ushort') return false;
  return low === high || (high > MAX_16_BIT / 4 && high - low > MAX_16_BIT / 16);
}

function tonesOf({ values, channels }: Samples, { low, high }: Range): Pixels['data'] {
  const tones = new Uint8ClampedArray((3 * values.length) / channels);
  const gain = 255 / (high - low);
  for (let at = 0; at < tones.length; at++) {
    const value = values[Math.floor(at / 3) * channels + (channels < 3 ? 0 : at % 3)] ?? 0;
    tones[at] = (value - low) * gain;
  }
  return new Uint8Array(tones.buffer);
}
