import { cutShort } from '../picture.ts';
import type { Container } from './container.ts';

const END = 0xd9;
const SCAN = 0xda;
const COMMENT = 0xfe;

/** The application segments that affect how pixels look, by marker and opening words. */
const NEEDED: Record<number, string> = { 224: 'JFIF\0', 226: 'ICC_PROFILE\0', 238: 'Adobe' };

export function walkJpeg(bytes: Buffer): Container {
  const kept = [bytes.subarray(0, 2)];
  let at = nextMarker(bytes, 2);
  while (bytes[at + 1] !== END) {
    if (at + 4 > bytes.length) throw cutShort('JPEG');
    const marker = bytes.readUInt8(at + 1);
    const end = at + 2 + bytes.readUInt16BE(at + 2);
    const next = nextMarker(bytes, end);
    // A scan's data runs up to the next marker. After any other segment, such bytes are strays.
    const segment = bytes.subarray(at, marker === SCAN ? next : end);
    if (!isMetadata(marker, segment)) kept.push(segment);
    at = next;
  }
  return { kept: [...kept, bytes.subarray(at, at + 2)], lossless: false };
}

/** Skips escaped 0xff bytes, fill bytes and restart markers. */
function nextMarker(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > 0xd8)) return at;
  }
  throw cutShort('JPEG');
}

function isMetadata(marker: number, segment: Buffer): boolean {
  const opening = NEEDED[marker];
  if (opening) return segment.toString('latin1', 4, 4 + opening.length) !== opening;
  return marker === COMMENT || (marker >= 0xe0 && marker <= 0xef);
}
