const ENTRY_BYTES = 12;
const CLASSIC = 42;
const SUBFILE_TYPE = 254;
const REDUCED = 1;
const SUB_DIRECTORIES = 330;

/** DNG, NEF and ARW files are TIFFs that start with a preview and keep the photo in a directory below it. */
export function startsWithPreview(bytes: Buffer): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = bytes.toString('latin1', 0, 2) === 'II';
  // What a short file lacks reads as 0, and the decoder then names the damage.
  const short = (at: number): number => (at + 2 <= bytes.length ? view.getUint16(at, littleEndian) : 0);
  const long = (at: number): number => (at + 4 <= bytes.length ? view.getUint32(at, littleEndian) : 0);
  if (short(2) !== CLASSIC) return false;
  const directory = long(4);
  const entries = Array.from({ length: short(directory) }, (_, i) => directory + 2 + ENTRY_BYTES * i);
  const reduced = entries.some((at) => short(at) === SUBFILE_TYPE && long(at + 8) & REDUCED);
  return reduced && entries.some((at) => short(at) === SUB_DIRECTORIES);
}
