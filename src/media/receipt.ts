// What a user is told about each picture. These shapes are public: commands print them and the library exports them.

import type { Grant, Reason } from '../image/unshowable.ts';
import type { PasswordFault } from './locked.ts';
import type { Omission } from './omissions.ts';

/** What was done to a picture on its way. */
export type Change =
  'upright' | 'resized' | 'converted' | 'flattened' | 'padded' | 'cropped' | 'tiled' | 'metadata-removed' | 'redacted';

export interface ImageFacts {
  mimeType: string;
  bytes: number;
  width: number;
  height: number;
  /** The length of a video or an animation. */
  seconds?: number;
}

/** Which pages of a document the model got as pictures, and of which it got all the text. From 1. */
export interface PageCoverage {
  count: number;
  shown: number[];
  text: number[];
}

interface Named {
  /** `message`, or the name of the tool that produced the picture. */
  source: string;
  name: string;
}

export interface SentReceipt extends Named {
  id: string;
  /**
   * `delivered`: a server accepted a request with exactly these bytes. `described`: they went to the describer,
   * and its words to the model. `ready`: no model was called.
   */
  status: 'delivered' | 'described' | 'ready';
  /** The describer's key. */
  describedBy?: string;
  original: ImageFacts;
  /** A document's are in the order of their `page`, and a video's in that of `at`, in seconds. */
  sent: (ImageFacts & { sha256: string; page?: number; at?: number })[];
  pages?: PageCoverage;
  changes: Change[];
  /** What of the file the model did not get, such as its other pages. */
  note?: string;
  /** The same as data, for an interface that has words of its own. */
  omissions?: Omission[];
}

export interface WithheldReceipt extends Named {
  /** Present, like `original`, when the picture itself is sound. */
  id?: string;
  status: 'withheld';
  reason: Reason;
  /** The cause, and what to do. */
  detail: string;
  /** With `not-permitted`, where a grant would help. */
  grant?: Grant;
  original?: ImageFacts;
  /** Present when the file is sound, and only the page, region or time that was asked for does not exist. */
  outOfRange?: 'page' | 'region' | 'time';
  /** Present for a PDF that its password would open. */
  password?: PasswordFault;
}

export type Receipt = SentReceipt | WithheldReceipt;

/** A file that is read and not drawn, and each of its pages, has a size of 0. */
export function isDrawn({ width }: { width: number }): boolean {
  return width > 0;
}
