import { formatSize, type Size } from './geometry.ts';
import { Unshowable } from './unshowable.ts';

const MAX_PIXELS = 268_000_000;
/** HEIC is decoded whole, in a WebAssembly heap. */
export const MAX_HEIC_PIXELS = 70_000_000;
const MAX_PAGES = 10_000;
/** As base64, this size is just under 5 MiB, the smallest limit among hosted APIs. */
export const MAX_IMAGE_BYTES = 3_750_000;
export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
export const MESSAGE_TOO_LARGE = 'The message is over the limit of 64 MiB.';
export const MAX_PICTURES_A_MESSAGE = 100;
export const MAX_DECODE_SECONDS = 120;
/** Some vision encoders fail on a shorter edge. */
export const MIN_EDGE = 32;
export const MAX_TILES = 12;
/** The most frames of a video that are sent or read. */
export const MAX_KEY_FRAMES = 200;
/** Twice the pixels of an 8K frame. */
export const MAX_FRAME_PIXELS = 67_000_000;
const MAX_VIDEO_SECONDS = 2 * 3600;

export const ANY_SERVER_TYPES = ['image/png', 'image/jpeg'] as const;
export const ALL_WIRE_TYPES = [...ANY_SERVER_TYPES, 'image/gif', 'image/webp'] as const;
export type WireType = (typeof ALL_WIRE_TYPES)[number];

/** What one model takes of a single picture. */
export interface FitLimits {
  types: readonly WireType[];
  maxEdge: number;
  maxBytes: number;
  maxTiles: number;
  /** The most frames of a video; one by default. */
  maxFrames?: number;
  /** For a model that cannot ask for the rest: tiles cover all of a long picture, however small that makes it. */
  coverAll: boolean;
  /** A long picture is shrunk like any other, since its text need not be legible. */
  untiled?: boolean;
}

export interface SizeLimit {
  bytes: number;
  error: Error;
  /** In place of `error`, where the size is known. */
  errorFor?(size: number): Error;
}

export const FILE_LIMIT: SizeLimit = {
  bytes: 200_000_000,
  error: new Unshowable('too-large', 'The file is over the limit of 200 MB. Save a smaller copy.'),
};

export const VIDEO_LIMIT: SizeLimit = {
  bytes: 4_000_000_000,
  error: new Unshowable('too-large', 'The video is over the limit of 4 GB. Cut out the part that matters.'),
};

export function checkLength(seconds: number): void {
  // A recorder that is set to two hours stops a moment later.
  if (seconds <= MAX_VIDEO_SECONDS + 1) return;
  throw new Unshowable('too-large', 'The video is over the limit of two hours. Cut out the part that matters.');
}

export function checkPageCount(pages: number): void {
  if (pages <= MAX_PAGES) return;
  const [has, limit] = [pages, MAX_PAGES].map((amount) => amount.toLocaleString('en'));
  throw new Unshowable('too-large', `It has ${has} pages, over the limit of ${limit}. Split it into parts.`);
}

export function checkPixels(size: Size, limit: number = MAX_PIXELS): void {
  if (size.width * size.height <= limit) return;
  const cause = `It is ${formatSize(size)}, over the limit of ${limit / 1e6} million pixels`;
  throw new Unshowable('too-large', `${cause}${limit === MAX_HEIC_PIXELS ? ' for HEIC' : ''}. Save a smaller copy.`);
}
