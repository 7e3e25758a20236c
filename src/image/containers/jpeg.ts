import { cutShort } from '../unshowable.ts';
import type { Container } from './container.ts';
import { directoryOf } from './tiff.ts';

const END = 0xd9;
const SCAN = 0xda;
const COMMENT = 0xfe;
const APP2 = 0xe2;
const PROGRESSIVE = 0xc2;
/** Arithmetic coding is not among them: its data may stop anywhere, so a cut in it cannot be told. */
const HUFFMAN_FRAMES = [0xc0, 0xc1, PROGRESSIVE];
const BLOCK_COEFFICIENTS = 64;
const MP_ENTRIES = 0xb002;
const MP_ENTRY_BYTES = 16;
/** The class of a panorama's part, a stereo half or another angle. Previews and gain maps have others. */
const MP_VIEW = 2;

export const END_MARKER = Buffer.from([0xff, END]);

export interface Jpeg extends Container {
  /** The file has every scan, but no end marker. Only decoding can tell whether the last scan is whole. */
  unterminated: boolean;
  /** How many views of its scene an MPO file holds. */
  views: number;
}

/** The application segments that affect how pixels look, by marker and opening words. */
const NEEDED: Record<number, string> = { 224: 'JFIF\0', 226: 'ICC_PROFILE\0', 238: 'Adobe' };

export function walkJpeg(bytes: Buffer): Jpeg {
  const kept = [bytes.subarray(0, 2)];
  let at = nextMarker(bytes, 2);
  let views = 0;
  while (at < bytes.length && bytes[at + 1] !== END) {
    if (at + 4 > bytes.length) throw cutShort('JPEG');
    const marker = bytes.readUInt8(at + 1);
    const end = at + 2 + bytes.readUInt16BE(at + 2);
    if (end > bytes.length) throw cutShort('JPEG');
    const next = nextMarker(bytes, end);
    // A scan's data runs up to the next marker. After any other segment, such bytes are strays.
    const segment = bytes.subarray(at, marker === SCAN ? next : end);
    if (!isMetadata(marker, segment)) kept.push(segment);
    else if (marker === APP2 && segment.toString('latin1', 4, 8) === 'MPF\0') views = viewsIn(segment.subarray(8));
    at = next;
  }
  const unterminated = at === bytes.length;
  if (unterminated && !hasEveryScan(kept)) throw cutShort('JPEG');
  const hasProfile = kept.some((segment) => segment[1] === APP2);
  return { kept: [...kept, END_MARKER], lossless: false, hasProfile, unterminated, views };
}

/** A file that is cut between two scans decodes without a warning, blurred or in false colours. */
function hasEveryScan(segments: Buffer[]): boolean {
  const frame = segments.find((segment) => HUFFMAN_FRAMES.includes(segment[1] ?? 0));
  if (!frame) return false;
  let finished = 0;
  for (const scan of segments.filter((segment) => segment[1] === SCAN)) {
    const components = scan[4] ?? 0;
    const [first = 0, last = 0, bits = 0] = scan.subarray(5 + 2 * components, 8 + 2 * components);
    if (frame[1] !== PROGRESSIVE) finished += components * BLOCK_COEFFICIENTS;
    else if ((bits & 0xf) === 0) finished += components * (last - first + 1);
  }
  return finished >= (frame[9] ?? 1) * BLOCK_COEFFICIENTS;
}

/** The index of a multi-picture file (CIPA DC-007) is laid out as a TIFF. */
function viewsIn(index: Buffer): number {
  const entries = directoryOf(index, 1).data(MP_ENTRIES);
  const classAt = index.toString('latin1', 0, 2) === 'II' ? 2 : 1;
  return entries.filter((byte, at) => at % MP_ENTRY_BYTES === classAt && byte === MP_VIEW).length;
}

/** Skips escaped 0xff bytes, fill bytes and restart markers. Gives the file's length when there is none. */
function nextMarker(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > 0xd8)) return at;
  }
  return bytes.length;
}

function isMetadata(marker: number, segment: Buffer): boolean {
  const opening = NEEDED[marker];
  if (opening) return segment.toString('latin1', 4, 4 + opening.length) !== opening;
  return marker === COMMENT || (marker >= 0xe0 && marker <= 0xef);
}
