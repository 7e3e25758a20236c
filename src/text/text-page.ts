// A page's text as it was read, and the options for reading it.
import type { MurError } from '../base/errors.ts';
import type { OnProgress } from '../base/progress.ts';
import type { OcrResult } from '../engine/models/ocr/index.ts';
import type { Region, Size } from '../image/geometry.ts';
import type { Line } from '../media/lines/line.ts';
import type { Omission } from '../media/omissions.ts';
import type { Depth } from './parts-to-read.ts';

/** A page that is not drawn has no size, and its boxes are not for users. */
export interface TextPage extends Size {
  page: number;
  at?: number;
  by: 'file' | OcrResult['by'];
  lines: Line[];
  /** Why some of the page's text was not read. */
  unread?: MurError;
  /** Text that OCR detected and could not read. */
  skipped?: Region[];
  /** The page has small pictures, and no OCR model is installed to read them. */
  hasUnreadStamps?: boolean;
  /** Its file has a password, so its text must not be stored. */
  isProtected?: true;
  /** The page is of the file with this path inside the one that was opened. */
  inner?: string;
  /** For a page that is not drawn: what its text leaves out. */
  omissions?: Omission[];
  unreadPictures?: { name: string; fault: string }[];
}

export interface ReadOptions {
  depth?: Depth;
  /** Download the OCR model to replace a scanner's own text. Without this, only an installed model does so. */
  distrustsScanners?: boolean;
  /** Read the pictures that are embedded in a file that is not drawn. */
  readsPictures?: boolean;
  region?: Region;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}
