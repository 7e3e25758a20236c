// OCR as the rest of mur sees it: a page in, its text out.
import type { OnProgress } from '../../../base/progress.ts';
import type { Region } from '../../../image/geometry.ts';
import type { Page } from '../../../media/decoders/page.ts';
import type { OcrResult } from './types.ts';

export { installedOcr } from './installed.ts';
export { chosenLanguages, useLanguages } from './languages.ts';
export type { Fragment, OcrResult } from './types.ts';

export interface OcrOptions {
  region?: Region;
  /** The region is a stamp or a logo, whose text is not small, and which may be on every page. */
  isStamp?: boolean;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Boxes are in the units of `region`. Downloads an OCR model if there is none. */
export async function recognisePage(page: Page, options: OcrOptions): Promise<OcrResult> {
  return (await import('./client.ts')).readPage(page, options);
}
