// A picture that the model has put into its reply. These shapes are public, like receipts.

import type { Region } from '../image/geometry.ts';

export interface OutputMark {
  /** As drawn, from 1. */
  number: number;
  label?: string;
  /** In pixels of the original. Words have a box for each line and each place at which they are printed. */
  boxes: Region[];
}

export interface Output {
  id: string;
  name: string;
  mimeType: string;
  width: number;
  height: number;
  sha256: string;
  marks?: OutputMark[];
  /** What a viewer would show of the page, and this picture does not. */
  note?: string;
  /** Where it was written, if a folder was given. */
  path?: string;
}

/** The tool that makes them, and so the `source` of their receipts. */
export const SHOW_IMAGE = 'show_image';

/** Such as `1. Fuse`, for each mark that has a label. */
export function legendOf({ marks = [] }: Output): string[] {
  return marks.flatMap(({ number, label }) => (label ? `${number}. ${label}` : []));
}
