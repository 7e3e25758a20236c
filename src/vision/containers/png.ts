import { crc32, deflateSync } from 'node:zlib';
import { cutShort } from '../picture.ts';
import type { Container } from './container.ts';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAMING_BYTES = 12;
/** All other chunks go: text chunks and private ones can hold a position, just as EXIF does. */
const HARMLESS = new Set('IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT bKGD hIST pHYs tIME'.split(' '));

export function walkPng(bytes: Buffer): Container {
  const kept = [bytes.subarray(0, SIGNATURE_BYTES)];
  let frames: number | undefined;
  for (let at = SIGNATURE_BYTES; at + FRAMING_BYTES <= bytes.length; ) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    const end = at + FRAMING_BYTES + bytes.readUInt32BE(at);
    if (end > bytes.length) break;
    if (HARMLESS.has(type)) kept.push(bytes.subarray(at, end));
    if (type === 'acTL') frames = bytes.readUInt32BE(at + 8);
    if (type === 'IEND') return { kept, frames, lossless: true };
    at = end;
  }
  throw cutShort('PNG');
}

/** The same PNG, declared to be in the colours of `profile`. */
export function withProfile(png: Buffer, profile: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from('iCCPicc\0\0'), deflateSync(profile)]);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length - 4);
  chunk.writeUInt32BE(crc32(body), chunk.length - 4);
  const afterHeader = SIGNATURE_BYTES + FRAMING_BYTES + png.readUInt32BE(SIGNATURE_BYTES);
  return Buffer.concat([png.subarray(0, afterHeader), chunk, png.subarray(afterHeader)]);
}
