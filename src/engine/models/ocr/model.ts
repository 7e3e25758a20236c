import type { LocalModel } from '../../host/host.ts';
import { loadPpocr } from './ppocr/ppocr.ts';
import type { OcrChoice } from './protocol.ts';
import type { Raster } from './raster.ts';
import { Tesseract } from './tesseract.ts';
import type { OcrResult } from './types.ts';

const RESIDENT_BYTES = { ppocr: 410e6, tesseract: 350e6 };

/** PP-OCR, Tesseract, or PP-OCR with Tesseract for the lines in the user's languages. */
export function ocrModel(choice: OcrChoice): LocalModel<Raster, OcrResult> {
  const { by, languages } = choice;
  return {
    id: JSON.stringify(choice),
    residentBytes: RESIDENT_BYTES[by] + (by === 'ppocr' && languages ? RESIDENT_BYTES.tesseract : 0),
    async load() {
      const ppocr = by === 'ppocr' ? await loadPpocr(choice.weights) : undefined;
      // Tesseract takes no memory until its first use.
      const tesseract = new Tesseract(languages);
      return {
        run: (page, signal) =>
          ppocr?.read(page, signal, languages && ((strip) => tesseract.readLine(page, strip, signal))) ??
          tesseract.read(page, signal),
        async release() {
          await ppocr?.release();
          await tesseract.release();
        },
      };
    },
  };
}
