// A picture as conversations hold it: a reference to a sound original, or the reason why there is none.

import type { Region } from './geometry.ts';
import type { PageRange } from './page-ranges.ts';
import type { Grant, ImageFacts, Reason, WithheldReceipt } from './receipt.ts';
import type { Span } from './video/span.ts';
import type { KeyFrames } from './video/video.ts';

declare const admitted: unique symbol;

export interface Origin {
  source: string;
  name: string;
}

/** The part of a file to show. */
export interface View {
  /** From 1. */
  page?: number;
  region?: Region;
  /** Of a video. With this, an animation is one too; without it, an animation is its `page`. */
  at?: Span;
}

/** The part of a file that a user asks about. */
export interface Selection extends View {
  pages?: PageRange[];
}

/** Only `ImageLoader.admit` makes one, so holding it proves that the original decodes and is stored. */
export interface ImageRef extends Origin {
  readonly [admitted]: true;
  id: string;
  sha256: string;
  original: ImageFacts;
  /** Its region is clipped to the page. */
  view: View;
  /** Set for a video. */
  keyFrames?: KeyFrames;
}

export type Picture = ImageRef | WithheldReceipt;

export function isWithheld(picture: Picture): picture is WithheldReceipt {
  return 'reason' in picture;
}

/** Why a file cannot be shown. It is thrown where the cause is known, and becomes a receipt where the name is. */
export class Unshowable extends Error {
  readonly reason: Reason;
  readonly grant?: Grant;

  constructor(reason: Reason, detail: string, grant?: Grant) {
    super(detail);
    this.reason = reason;
    this.grant = grant;
  }
}

/** The file is sound, but has no such page, region or time. */
export class OutOfRange extends Unshowable {
  readonly part: 'page' | 'region' | 'time';

  constructor(part: OutOfRange['part'], detail: string) {
    super('not-found', detail);
    this.part = part;
  }
}

export function withhold(from: Origin | ImageRef, reason: Reason, detail: string): WithheldReceipt {
  const receipt: WithheldReceipt = { source: from.source, name: from.name, status: 'withheld', reason, detail };
  return 'id' in from ? { id: from.id, ...receipt, original: from.original } : receipt;
}

/** The receipt for an `Unshowable`. Any other error is thrown on. */
export function withholdFor(from: Origin | ImageRef, error: unknown): WithheldReceipt {
  if (error instanceof OutOfRange) return { ...withhold(from, error.reason, error.message), outOfRange: error.part };
  if (!(error instanceof Unshowable)) throw error;
  return { ...withhold(from, error.reason, error.message), ...(error.grant && { grant: error.grant }) };
}

export function turnFailed(from: Origin | ImageRef): WithheldReceipt {
  return withhold(from, 'turn-failed', 'The turn ended before the model answered to it. Ask again.');
}

export function cutShort(format: string): Unshowable {
  return new Unshowable('damaged', `The ${format} ends early. It may still be being written; if not, copy it again.`);
}

export function undecodable(format: string, cause: string): Unshowable {
  return new Unshowable('damaged', `The ${format} is damaged (${cause}). Export or copy it again.`);
}

export function unsupported(what: string): Unshowable {
  return new Unshowable('unsupported', `mur cannot open ${what}. Convert it to PNG or JPEG.`);
}

export function noVideo(): OutOfRange {
  return new OutOfRange('time', 'It is no video, so it has no times. Leave the time out.');
}
