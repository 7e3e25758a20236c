// A request for OCR is a POST of RGB bytes, with an `OcrJob` as JSON in its query. The answer is an `OcrResult`.
import * as z from 'zod';

export const OCR_PATH = '/v1/ocr';
/** A larger page is drawn smaller. */
export const MAX_PIXELS = 25_000_000;

/** Where PP-OCR's files are. */
const Weights = z.object({ detector: z.string(), recogniser: z.string(), alphabet: z.string() });
export type Weights = z.infer<typeof Weights>;

/** Tesseract's data for more languages: `folder` has a NAME.traineddata for each of the `names`. */
const Languages = z.object({ folder: z.string(), names: z.array(z.string()) });
export type Languages = z.infer<typeof Languages>;

const OcrChoice = z.discriminatedUnion('by', [
  z.object({ by: z.literal('tesseract'), languages: Languages.optional() }),
  z.object({ by: z.literal('ppocr'), languages: Languages.optional(), weights: Weights }),
]);
export type OcrChoice = z.infer<typeof OcrChoice>;

export const OcrJob = z.object({ width: z.int().positive(), height: z.int().positive(), ocr: OcrChoice });
export type OcrJob = z.infer<typeof OcrJob>;
