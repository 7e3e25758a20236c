// A picture as conversations hold it: a reference to a sound original, or the reason why there is none.

import type { Region } from '../image/geometry.ts';
import { OutOfRange, type Reason, Unshowable } from '../image/unshowable.ts';
import { Locked } from './locked.ts';
import type { PageRange } from './page-ranges.ts';
import type { Provenance } from './provenance.ts';
import type { ImageFacts, WithheldReceipt } from './receipt.ts';
import type { TimeRange } from './video/time-range.ts';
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
  at?: TimeRange;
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
  provenance: Provenance;
  /** Its region is clipped to the page. */
  view: View;
  /** Set for a video. */
  keyFrames?: KeyFrames;
  /** It took a password to open, so neither its text nor its drawn pages may be stored. */
  isProtected?: true;
}

export type Picture = ImageRef | WithheldReceipt;

export function isWithheld(picture: Picture): picture is WithheldReceipt {
  return 'reason' in picture;
}

export function withhold(from: Origin | ImageRef, reason: Reason, detail: string): WithheldReceipt {
  const receipt: WithheldReceipt = { source: from.source, name: from.name, status: 'withheld', reason, detail };
  return 'id' in from ? { id: from.id, ...receipt, original: from.original } : receipt;
}

/** The receipt for an `Unshowable`. Any other error is thrown on. */
export function withholdFor(from: Origin | ImageRef, error: unknown): WithheldReceipt {
  if (error instanceof OutOfRange) return { ...withhold(from, error.reason, error.message), outOfRange: error.part };
  if (error instanceof Locked) return { ...withhold(from, error.reason, error.message), password: error.fault };
  if (!(error instanceof Unshowable)) throw error;
  return { ...withhold(from, error.reason, error.message), ...(error.grant && { grant: error.grant }) };
}

export function turnFailed(from: Origin | ImageRef): WithheldReceipt {
  return withhold(from, 'turn-failed', 'The turn ended before the model answered to it. Ask again.');
}

/** The `source` of a picture that the search of a folder chose. */
export const FOUND = 'folder';
