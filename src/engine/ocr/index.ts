// The reader as the rest of mur sees it: a page in, its print out.
import type { OnProgress } from '../../base/progress.ts';
import type { Page } from '../../vision/decoders/page.ts';
import type { Region } from '../../vision/geometry.ts';
import type { Print } from './types.ts';

export { installedReader } from './installed.ts';
export { chosenLanguages, useLanguages } from './languages.ts';
export type { Fragment, Print } from './types.ts';

export interface ReadOptions {
  region?: Region;
  /** The region is a stamp or a logo, whose print is not small, and which may be on every page. */
  isStamp?: boolean;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Boxes are in the units of `region`. Downloads a reader if there is none. */
export async function readPrint(page: Page, options: ReadOptions): Promise<Print> {
  return (await import('./client.ts')).readPage(page, options);
}
