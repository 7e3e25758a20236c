// The `searched` and `sources` of an answer. Public, so it imports nothing but other public shapes.
import type { Region } from '../image/geometry.ts';

export interface SkippedFile {
  file: string;
  reason: string;
}

/** How much of a folder the model got. */
export interface SearchReport {
  /** How many files were searched. */
  files: number;
  /** The pages of which it got the picture, the text or a passage. */
  used: { file: string; pages: number[] }[];
  /** The files that could not be read, whole or in part. */
  skipped: SkippedFile[];
}

/** Where a number, a date or a quoted phrase of an answer is printed. */
export interface AnswerSource {
  /** As the answer has it. */
  text: string;
  /** `not-found`: it is not printed, so it was worked out or invented. */
  status: 'found' | 'not-found';
  file?: string;
  page?: number;
  /** The time of a video's frame, in seconds. */
  at?: number;
  /** Absent in a file that is not drawn, such as a Word file. */
  box?: Region;
  /** The hash of the file, where an agent has stored it to show the place. */
  sha256?: string;
}
