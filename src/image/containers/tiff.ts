// What sharp does not tell of a TIFF or a BigTIFF.
const BIG_TIFF = 43;
const SUBFILE_TYPE = 254;
const REDUCED = 1;
const X_RESOLUTION = 282;
const Y_RESOLUTION = 283;
const SUB_DIRECTORIES = 330;
const GDAL_NO_DATA = 42_113;
const MAX_ENTRIES = 65_535;
/** By type: bytes and text, shorts, longs, fractions. */
const VALUE_BYTES: Record<number, number> = { 1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 7: 1 };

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

/** The value, such as -9999, that marks where a map has no measurement. NaN when there is none. */
export function noDataValue(bytes: Buffer, number: number): number {
  return Number.parseFloat(directoryOf(bytes, number).data(GDAL_NO_DATA).toString('latin1'));
}

interface Directory {
  has(tag: number): boolean;
  value(tag: number): number;
  fraction(tag: number): number;
  data(tag: number): Buffer;
}

/** The tags of a page, from 1. */
export function directoryOf(bytes: Buffer, number: number): Directory {
  const uint = integersOf(bytes);
  // The two formats differ only in how wide their counts and offsets are.
  const [countBytes, word] = uint(2, 2) === BIG_TIFF ? [8, 8] : [2, 4];
  const entryAt = (directory: number, i: number): number => directory + countBytes + (4 + 2 * word) * i;

  let start = uint(word, word);
  for (let page = 1; page < number; page++) start = uint(entryAt(start, uint(start, countBytes)), word);
  const entries = Array.from({ length: Math.min(uint(start, countBytes), MAX_ENTRIES) }, (_, i) => entryAt(start, i));
  const values = new Map(
    entries.map((entry) => {
      const size = VALUE_BYTES[uint(entry + 2, 2)] ?? word;
      const length = size * uint(entry + 4, word);
      // What is too long for its entry lies at the offset that the entry holds.
      const at = length > word ? uint(entry + 4 + word, word) : entry + 4 + word;
      return [uint(entry, 2), { at, size, length }];
    }),
  );
  const find = (tag: number): { at: number; size: number; length: number } =>
    values.get(tag) ?? { at: bytes.length, size: 1, length: 0 };
  return {
    has: (tag) => values.has(tag),
    value: (tag) => uint(find(tag).at, find(tag).size),
    fraction: (tag) => uint(find(tag).at, 4) / uint(find(tag).at + 4, 4),
    data: (tag) => bytes.subarray(find(tag).at, find(tag).at + find(tag).length),
  };
}

/** Reads in the file's byte order. What a short file lacks reads as 0, and the decoder then names the damage. */
function integersOf(tiff: Buffer): (at: number, size: number) => number {
  const littleEndian = tiff.toString('latin1', 0, 2) === 'II';
  return (at, size) => {
    if (at + size > tiff.length) return 0;
    if (size === 8) return Number(littleEndian ? tiff.readBigUInt64LE(at) : tiff.readBigUInt64BE(at));
    return littleEndian ? tiff.readUIntLE(at, size) : tiff.readUIntBE(at, size);
  };
}
