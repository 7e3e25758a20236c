import { cutShort } from '../unshowable.ts';
import type { Container } from './container.ts';

const FRAME = 0x2c;
const EXTENSION = 0x21;
const TRAILER = 0x3b;
const GRAPHIC_CONTROL = 0xf9;

/** A decoder takes a cut animation for a shorter one, so only this walk notices. */
export function walkGif(bytes: Buffer): Container {
  let at = 13 + paletteBytes(bytes[10]);
  const kept = [bytes.subarray(0, at)];
  while (bytes[at] !== TRAILER) {
    const kind = bytes[at];
    if (kind === undefined) throw cutShort('GIF');
    if (kind !== FRAME && kind !== EXTENSION) {
      at++;
      continue;
    }
    const end = afterBlocks(bytes, kind === FRAME ? at + 11 + paletteBytes(bytes[at + 9]) : at + 2);
    if (kind === FRAME || bytes[at + 1] === GRAPHIC_CONTROL || isLoopCount(bytes, at)) {
      kept.push(bytes.subarray(at, end));
    }
    at = end;
  }
  return { kept: [...kept, bytes.subarray(at, at + 1)], lossless: true };
}

function paletteBytes(flags = 0): number {
  return flags & 0x80 ? 3 << ((flags & 7) + 1) : 0;
}

function isLoopCount(bytes: Buffer, at: number): boolean {
  return bytes.toString('latin1', at + 3, at + 14) === 'NETSCAPE2.0';
}

function afterBlocks(bytes: Buffer, from: number): number {
  let at = from;
  for (let length = bytes[at]; length; length = bytes[at]) at += length + 1;
  return at + 1;
}
