// The `evidence` of an answer. Public, so it imports nothing but other public shapes.
import type { Region } from '../image/geometry.ts';

/** How to read `03/04/2024`: day first, or month first. */
export type DateOrder = 'dmy' | 'mdy';

export interface ValueEvidence {
  /**
   * `found`: it is printed there. `doubtful`: something speaks against it. `not-found`: it is not in what was read.
   * `unchecked`: the text cannot confirm it.
   */
  status: 'found' | 'doubtful' | 'not-found' | 'unchecked';
  /** The id in the picture's receipt. */
  image?: string;
  page?: number;
  /** The time of a video's frame, in seconds. */
  at?: number;
  /** Around the value, in the units of `region`. */
  box?: Region;
  /** The line that it stands in. */
  text?: string;
  /** What speaks against it. */
  detail?: string;
  /** The value is null, because the built-in model was unsure of its `guess`. */
  unsure?: true;
  guess?: unknown;
}

/** By the JSON Pointer of each value. */
export type Evidence = Record<string, ValueEvidence>;
