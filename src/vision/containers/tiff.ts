// What sharp does not tell of a TIFF. BigTIFF is not read.
const ENTRY_BYTES = 12;
const CLASSIC = 42;
const SUBFILE_TYPE = 254;
const REDUCED = 1;
const X_RESOLUTION = 282;
const Y_RESOLUTION = 283;
const SUB_DIRECTORIES = 330;

/** DNG, NEF and ARW files are TIFFs that start with a preview and keep the photo in a directory below it. */
export function startsWithPreview(bytes: Buffer): boolean {
  const { has, value } = directoryOf(bytes, 1);
  return Boolean(value(SUBFILE_TYPE) & REDUCED) && has(SUB_DIRECTORIES);
}

/** A stored pixel's height over its width: about 2 in a fax of 204×98 dpi. NaN when the page does not say. */
export function pixelAspect(bytes: Buffer, number: number): number {
  const { fraction } = directoryOf(bytes, number);
  return fraction(X_RESOLUTION) / fraction(Y_RESOLUTION);
}

interface Directory {
  has(tag: number): boolean;
  value(tag: number): number;
  fraction(tag: number): number;
}

/** The tags of a page, from 1. */
function directoryOf(bytes: Buffer, number: number): Directory {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = bytes.toString('latin1', 0, 2) === 'II';
  // What a short file lacks reads as 0, and the decoder then names the damage.
  const short = (at: number): number => (at + 2 <= bytes.length ? view.getUint16(at, littleEndian) : 0);
  const long = (at: number): number => (at + 4 <= bytes.length ? view.getUint32(at, littleEndian) : 0);
  const entryAt = (directory: number, i: number): number => directory + 2 + ENTRY_BYTES * i;

  let start = long(4);
  for (let page = 1; page < number; page++) start = long(entryAt(start, short(start)));
  const entries = Array.from({ length: short(2) === CLASSIC ? short(start) : 0 }, (_, i) => entryAt(start, i));
  const values = new Map(entries.map((at) => [short(at), long(at + 8)]));
  const value = (tag: number): number => values.get(tag) ?? 0;
  return {
    has: (tag) => values.has(tag),
    value,
    // A fraction is too long for its entry, which holds its offset instead.
    fraction: (tag) => (values.has(tag) ? long(value(tag)) / long(value(tag) + 4) : Number.NaN),
  };
}
