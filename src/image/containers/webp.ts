import { cutShort } from '../unshowable.ts';
import type { Container } from './container.ts';

const HEADER_BYTES = 12;
const PICTURE_CHUNKS = new Set(['VP8X', 'VP8 ', 'VP8L', 'ALPH', 'ICCP', 'ANIM', 'ANMF']);
/** The flags in VP8X that announce EXIF and XMP. */
const METADATA_FLAGS = 0x0c;

export function walkWebp(bytes: Buffer): Container {
  const end = 8 + bytes.readUInt32LE(4);
  if (end > bytes.length) throw cutShort('WebP');
  const chunks: Buffer[] = [];
  let lossless = true;
  for (let at = HEADER_BYTES; at + 8 <= end; ) {
    const type = bytes.toString('latin1', at, at + 4);
    const length = bytes.readUInt32LE(at + 4);
    const chunk = bytes.subarray(at, at + 8 + length + (length % 2));
    if (PICTURE_CHUNKS.has(type)) chunks.push(type === 'VP8X' ? withoutMetadataFlags(chunk) : chunk);
    if (type === 'VP8 ') lossless = false;
    at += chunk.length;
  }
  const header = Buffer.from(bytes.subarray(0, HEADER_BYTES));
  header.writeUInt32LE(
    chunks.reduce((size, chunk) => size + chunk.length, 4),
    4,
  );
  return { kept: [header, ...chunks], lossless };
}

function withoutMetadataFlags(chunk: Buffer): Buffer {
  const copy = Buffer.from(chunk);
  copy[8] = (copy[8] ?? 0) & ~METADATA_FLAGS;
  return copy;
}
