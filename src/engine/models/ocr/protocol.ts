// A request for OCR is a POST of RGB bytes, with a `OcrJob` as JSON in its query. The answer is a `OcrResult`.
import type { Size } from '../../../image/geometry.ts';
import type { OcrChoice } from './types.ts';

export const OCR_PATH = '/v1/ocr';
/** A larger page is drawn smaller. */
export const MAX_PIXELS = 25_000_000;

export interface OcrJob extends Size {
  ocr: OcrChoice;
}
