// What `mur look --json` prints and the library gives. Public, so it imports nothing but other public shapes.

import type { Failure } from '../base/errors.ts';
import type { Evidence } from '../extract/result.ts';
import type { Output } from '../media/output.ts';
import type { Receipt } from '../media/receipt.ts';
import type { AnswerSource, SearchReport } from '../search/result.ts';

export interface Answered<Answer = unknown> {
  /** Text; or with a schema, JSON that fits it. */
  answer: Answer;
  /** The built-in model declined, so `answer` only says that it cannot tell. */
  unsure?: true;
  /** What it said when it declined. Likely to be wrong. */
  guess?: string;
  /** Where each value is printed, when that was asked for or the built-in model gave fields. */
  evidence?: Evidence;
  /** With a folder: how much of it the model got. */
  searched?: SearchReport;
  /** With a folder, or with `evidence` and no schema: where the answer's numbers, dates and quotes are printed. */
  sources?: AnswerSource[];
  images: Receipt[];
  /** The pictures that the model has put into its answer. */
  outputs?: Output[];
  /** The model's key. */
  model: string;
  usage: { input_tokens: number; output_tokens: number };
  /** What else the user should know, such as that the answer was cut off. */
  notices?: string[];
  error?: undefined;
}

export interface Unanswered {
  error: Failure;
  images: Receipt[];
  outputs?: Output[];
  answer?: undefined;
}

export type LookResult<Answer = unknown> = Answered<Answer> | Unanswered;

export interface PreparedImage {
  /** One; or the tiles of a long picture, in reading order; or none, when the receipt says `withheld`. */
  images: {
    mimeType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
    base64: string;
    width: number;
    height: number;
  }[];
  receipt: Receipt;
}
