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
  /** Tesseract read some of PP-OCR's lines, in the user's languages. */
  isMixed?: boolean;
  fragments: Fragment[];
  /** Print that could not be read, most likely since it is in a script that the reader lacks. */
  unread: Region[];
  /** The direction of the writing, clockwise from left to right: near 0, 90, 180 or 270, with the page's skew. */
  degrees: number;
}

/** Where PP-OCR's files are. */
export interface Weights {
  detector: string;
  recogniser: string;
  alphabet: string;
}

/** Tesseract's data for more languages: `folder` has a NAME.traineddata for each of the `names`. */
export interface Languages {
  folder: string;
  names: string[];
}

export type Reader = ({ by: 'ppocr'; weights: Weights } | { by: 'tesseract' }) & { languages?: Languages };
