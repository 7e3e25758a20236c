// Colour spaces that HEIC, AVIF and PNG state by code (ITU-T H.273) and not by profile. The decoders ignore these,
// which leaves wide-gamut pictures dull and HDR ones grey.
import type { Pixels } from '../pixels.ts';

export interface Cicp {
  primaries: number;
  transfer: number;
}

type Row = readonly [number, number, number];
type Matrix = readonly [Row, Row, Row];

const IDENTITY: Matrix = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** From linear light in these primaries to linear sRGB. 9 is BT.2020 and 12 is Display P3. */
const GAMUTS: Record<number, Matrix> = {
  9: [
    [1.6605, -0.5876, -0.0728],
    [-0.1246, 1.1329, -0.0083],
    [-0.0182, -0.1006, 1.1187],
  ],
  12: [
    [1.2249, -0.2249, 0],
    [-0.0421, 1.0421, 0],
    [-0.0196, -0.0786, 1.0983],
  ],
};

/** The nits of a sheet of paper in an HDR picture (ITU-R BT.2408). */
const PAPER_WHITE = 203;
/** HDR light is kept as it is up to here, and all that is brighter shares the range above. */
const KNEE = 0.6;

/** From signal to linear light, where 1 is paper white. 16 is PQ and 18 is HLG. */
const HDR_CURVES: Record<number, (signal: number) => number> = {
  16: (signal) => {
    const root = signal ** (1 / 78.84375);
    return (
      (10_000 / PAPER_WHITE) * (Math.max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    );
  },
  18: (signal) => {
    const scene = signal <= 0.5 ? signal ** 2 / 3 : (Math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return (1000 / PAPER_WHITE) * scene ** 1.2;
  },
};

const fromSrgb = (signal: number): number => (signal <= 0.04045 ? signal / 12.92 : ((signal + 0.055) / 1.055) ** 2.4);
const toSrgb = (light: number): number => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);

const STEPS = 4095;

export function differsFromSrgb({ primaries, transfer }: Cicp): boolean {
  return transfer in HDR_CURVES || primaries in GAMUTS;
}

/** Converts in place. */
export function cicpToSrgb(pixels: Pixels, { primaries, transfer }: Cicp): Pixels {
  const hdr = HDR_CURVES[transfer];
  if (!differsFromSrgb({ primaries, transfer })) return pixels;
  const [red, green, blue] = GAMUTS[primaries] ?? IDENTITY;
  const lightOf = Float32Array.from({ length: 256 }, (_, value) => (hdr ?? fromSrgb)(value / 255));
  const signals = Uint8Array.from({ length: STEPS + 1 }, (_, step) => Math.round(255 * toSrgb(step / STEPS)));
  const signalOf = (light: number): number => signals[Math.round(Math.min(1, Math.max(0, light)) * STEPS)] ?? 0;

  const { data, channels } = pixels;
  const light = (at: number): number => lightOf[data[at] ?? 0] ?? 0;
  const mix = (row: Row, at: number): number => row[0] * light(at) + row[1] * light(at + 1) + row[2] * light(at + 2);
  for (let at = 0; at < data.length; at += channels) {
    const r = mix(red, at);
    const g = mix(green, at);
    const b = mix(blue, at);
    const gain = hdr ? rollOff(Math.max(r, g, b)) : 1;
    data[at] = signalOf(r * gain);
    data[at + 1] = signalOf(g * gain);
    data[at + 2] = signalOf(b * gain);
  }
  return pixels;
}

/** One gain for all three channels, so that a highlight keeps its hue. */
function rollOff(peak: number): number {
  if (peak <= KNEE) return 1;
  const excess = (peak - KNEE) / (1 - KNEE);
  return (KNEE + ((1 - KNEE) * excess) / (1 + excess)) / peak;
}
