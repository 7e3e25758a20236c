import type { Page } from '../../../media/decoders/page.ts';
import type { OcrOptions, OcrResult } from './types.ts';

export { installedOcr } from './installed.ts';
export { chosenLanguages, useLanguages } from './languages.ts';
export type { Fragment, OcrOptions, OcrResult } from './types.ts';

/** Boxes are in the units of `region`. Downloads an OCR model if there is none. */
export async function recognisePage(page: Page, options: OcrOptions): Promise<OcrResult> {
  return (await import('./client.ts')).readPage(page, options);
}
