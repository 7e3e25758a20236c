import type { OnProgress } from '../../../base/progress.ts';
import type { Region } from '../../../image/geometry.ts';

export interface OcrWord {
  text: string;
  box: Region;
  /** That of its least likely character, from 0 to 1. Only PP-OCR gives it. */
  confidence?: number;
  /** The middle of each character, as a share of the word's length. Only PP-OCR gives it. */
  letters?: number[];
}

/** One run of text. A row of a table is usually several. */
export interface Fragment extends OcrWord {
  /** The mean over its characters, from 0 to 1. */
  confidence: number;
  words: OcrWord[];
}

export interface OcrResult {
  by: 'ppocr' | 'tesseract';
  /** Tesseract read some of PP-OCR's lines, in the user's languages. */
  isMixed?: boolean;
  fragments: Fragment[];
  /** Text that could not be read, most likely since it is in a script that the OCR model lacks. */
  unread: Region[];
  /** The direction of the writing, clockwise from left to right: near 0, 90, 180 or 270, with the page's skew. */
  degrees: number;
}

export interface OcrOptions {
  region?: Region;
  /** The region is a stamp or a logo, whose text is not small, and which may be on every page. */
  isStamp?: boolean;
  /** Keep each word's `letters`. */
  withLetters?: boolean;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}
