// The box format that HEIC and AVIF share.
import type { Cicp } from '../colour/cicp.ts';
import { cutShort } from '../unshowable.ts';

/** Throws when the file ends before its pixel data does. Gives the colour space, if the header states one by code. */
export function walkHeif(bytes: Buffer, label: string): Cicp | undefined {
  let header: Buffer | undefined;
  let hasPixels = false;
  for (let at = 0; at + 16 <= bytes.length && !(header && hasPixels); ) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    const end = at + boxLength(bytes, at);
    if (end > bytes.length) throw cutShort(label);
    if (type === 'meta') header = bytes.subarray(at, end);
    if (type === 'mdat') hasPixels = true;
    at = end;
  }
  // Encoders list the main picture's properties first; later colour boxes belong to gain maps and the like.
  const box = header?.indexOf('colrnclx') ?? -1;
  if (!header || box < 0 || box + 12 > header.length) return undefined;
  return { primaries: header.readUInt16BE(box + 8), transfer: header.readUInt16BE(box + 10) };
}

function boxLength(bytes: Buffer, at: number): number {
  const length = bytes.readUInt32BE(at);
  if (length === 0) return bytes.length - at;
  return Math.max(8, length === 1 ? Number(bytes.readBigUInt64BE(at + 8)) : length);
}
