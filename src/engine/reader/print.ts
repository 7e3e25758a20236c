import type { Region } from '../../vision/geometry.ts';

export interface Word {
  text: string;
  box: Region;
}

/** One run of print. A row of a table is usually several. */
export interface Fragment extends Word {
  /** From 0 to 1. */
  confidence: number;
  words: Word[];
}

export interface Print {
  by: 'ppocr' | 'tesseract';
  fragments: Fragment[];
  /** The direction of the writing, clockwise from left to right: near 0, 90, 180 or 270, with the page's skew. */
  degrees: number;
}

/** Where PP-OCR's files are. */
export interface Weights {
  detector: string;
  recogniser: string;
  alphabet: string;
}

export type Reader = { by: 'ppocr'; weights: Weights } | { by: 'tesseract' };
