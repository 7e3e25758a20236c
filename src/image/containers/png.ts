import { crc32, deflateSync } from 'node:zlib';
import type { Cicp } from '../colour/cicp.ts';
import { cutShort } from '../unshowable.ts';
import type { Container } from './container.ts';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAMING_BYTES = 12;
/** The chunks that are kept. All others go: text chunks and private ones can hold a position, just as EXIF does. */
const HARMLESS = new Set('IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT bKGD hIST pHYs tIME'.split(' '));

export interface Png extends Container {
  cicp?: Cicp;
  /** An animation's first frame as a PNG, where the file's still picture is only a stand-in that viewers skip. */
  firstFrame?: Buffer;
}

export function walkPng(bytes: Buffer): Png {
  const kept = [bytes.subarray(0, SIGNATURE_BYTES)];
  const others: Buffer[] = [];
  let hasStandIn: boolean | undefined;
  for (let at = SIGNATURE_BYTES; at + FRAMING_BYTES <= bytes.length; ) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    const end = at + FRAMING_BYTES + bytes.readUInt32BE(at);
    if (end > bytes.length) break;
    (HARMLESS.has(type) ? kept : others).push(bytes.subarray(at, end));
    if (type === 'fcTL') hasStandIn ??= kept.some(is('IDAT'));
    if (type === 'IEND') {
      const frames = others.find(is('acTL'))?.readUInt32BE(8);
      const [primaries, transfer = 0] = others.find(is('cICP'))?.subarray(8, 10) ?? [];
      return {
        kept,
        frames,
        lossless: true,
        hasProfile: kept.some(is('iCCP')),
        cicp: primaries ? { primaries, transfer } : undefined,
        firstFrame: frames && hasStandIn ? firstFrameOf(kept, others) : undefined,
      };
    }
    at = end;
  }
  throw cutShort('PNG');
}

/** The same PNG, declared to be in the colours of `profile`. */
export function withProfile(png: Buffer, profile: Buffer): Buffer {
  const chunk = chunkOf('iCCP', Buffer.from('icc\0\0'), deflateSync(profile));
  const afterHeader = SIGNATURE_BYTES + FRAMING_BYTES + png.readUInt32BE(SIGNATURE_BYTES);
  return Buffer.concat([png.subarray(0, afterHeader), chunk, png.subarray(afterHeader)]);
}

function firstFrameOf(kept: Buffer[], others: Buffer[]): Buffer {
  const [control, next] = others.filter(is('fcTL')) as [Buffer, Buffer?];
  const data = others.slice(others.indexOf(control), next && others.indexOf(next)).filter(is('fdAT'));
  const [signature, header, ...rest] = kept as [Buffer, Buffer, ...Buffer[]];
  return Buffer.concat([
    signature,
    // The frame's own size, and the file's kind of pixel.
    chunkOf('IHDR', control.subarray(12, 20), header.subarray(16, -4)),
    ...rest.slice(0, rest.findIndex(is('IDAT'))),
    ...data.map((chunk) => chunkOf('IDAT', chunk.subarray(12, -4))),
    chunkOf('IEND'),
  ]);
}

function is(type: string): (chunk: Buffer) => boolean {
  return (chunk) => chunk.toString('latin1', 4, 8) === type;
}

export function chunkOf(type: string, ...data: Buffer[]): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), ...data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - FRAMING_BYTES);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}
