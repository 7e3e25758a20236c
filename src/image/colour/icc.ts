import sharp from 'sharp';
import { withProfile } from '../containers/png.ts';
import { type Pixels, pipelineOf, pixelsOf } from '../pixels.ts';

/** sRGB's primaries as ICC profiles state them. */
const SRGB_PRIMARIES = { rXYZ: [0.436, 0.222, 0.014], gXYZ: [0.385, 0.717, 0.097], bXYZ: [0.143, 0.061, 0.714] };
/** The light that sRGB gives for half the signal. */
const SRGB_MID_TONE = 0.214;

/** Judged by the numbers, since names mislead: phones call Display P3 "sRGB EOTF with DCI-P3 Color Gamut". */
export function isSrgbProfile(profile: Buffer): boolean {
  try {
    const near = (actual: number, wanted: number): boolean => Math.abs(actual - wanted) < 0.01;
    const samePrimaries = Object.entries(SRGB_PRIMARIES).every(([name, wanted]) =>
      wanted.every((value, i) => near(tag(profile, name).readInt32BE(8 + 4 * i) / 65_536, value)),
    );
    return samePrimaries && near(midTone(tag(profile, 'rTRC')), SRGB_MID_TONE);
  } catch {
    // A profile that lacks one of those tags is not sRGB.
    return false;
  }
}

/** Whether it has a profile's header, all the tags that it lists, and those that say what its colours are. */
export function isSoundProfile(profile: Buffer): boolean {
  if (profile.length < 132 || profile.toString('latin1', 36, 40) !== 'acsp') return false;
  const tableEnd = 132 + 12 * profile.readUInt32BE(128);
  if (tableEnd > profile.length) return false;
  for (let entry = 132; entry < tableEnd; entry += 12) {
    if (profile.readUInt32BE(entry + 4) + profile.readUInt32BE(entry + 8) > profile.length) return false;
  }
  const holds = (name: string, type: RegExp): boolean => type.test(tag(profile, name).toString('latin1', 0, 4));
  const hasCurve = (channel: string): boolean => holds(`${channel}TRC`, /curv|para/);
  const hasMatrix = [...'rgb'].every((channel) => hasCurve(channel) && holds(`${channel}XYZ`, /XYZ /));
  return hasMatrix || hasCurve('k') || holds('A2B0', /mft[12]|mAB /);
}

/** sharp takes no profile with raw pixels, so they pass through an uncompressed PNG that carries it. */
export async function profileToSrgb(pixels: Pixels, profile: Buffer): Promise<Pixels> {
  const png = await pipelineOf(pixels).png({ compressionLevel: 0 }).toBuffer();
  return pixelsOf(sharp(withProfile(png, profile), { failOn: 'error' }));
}

function tag(profile: Buffer, name: string): Buffer {
  const table = profile.subarray(132, 132 + 12 * profile.readUInt32BE(128));
  const entry = table.indexOf(name);
  return entry < 0 ? Buffer.alloc(0) : profile.subarray(table.readUInt32BE(entry + 4));
}

function midTone(curve: Buffer): number {
  if (curve.toString('latin1', 0, 4) === 'para') {
    const parameter = (i: number): number => curve.readInt32BE(12 + 4 * i) / 65_536;
    return (curve.readUInt16BE(8) === 0 ? 0.5 : 0.5 * parameter(1) + parameter(2)) ** parameter(0);
  }
  const points = curve.readUInt32BE(8);
  if (points < 2) return points ? 0.5 ** (curve.readUInt16BE(12) / 256) : 0.5;
  const point = (i: number): number => curve.readUInt16BE(12 + 2 * i) / 65_535;
  return (point((points - 1) >> 1) + point(points >> 1)) / 2;
}
