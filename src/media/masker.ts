// What hides secrets from a model that must not get them. `mask/` implements it, and is loaded only for such a model.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Region } from '../image/geometry.ts';
import type { Block } from './contents.ts';
import type { Page } from './decoders/page.ts';
import type { Line } from './lines/line.ts';
import type { EmbeddedText } from './page-text.ts';
import type { Control } from './video/video.ts';

export interface PagePlace {
  source: { sha256: string; text(page: number): Promise<EmbeddedText | undefined> };
  /** The number of a page, or the time of a frame. */
  place: number | `${number} s`;
  /** The part that is about to be drawn. */
  region?: Region;
}

export interface Masker {
  /** Throws `Unshowable` when it cannot, whatever the cause. */
  page(page: Page, where: PagePlace, control?: Control): Promise<Page>;
  text(text: string): string;
  blocks(blocks: Block[]): Block[];
  lines(lines: Line[], region?: Region): Line[];
}

/** For a picture that has its masks already. OCR would take them for print that it cannot read. */
export function alreadyMasked(masker: Masker): Masker {
  return { ...masker, page: async (page) => ({ ...page, changes: [...page.changes, 'redacted'] }) };
}

const active = new AsyncLocalStorage<Masker>();

/**
 * Within `work`, files are masked as they are read, before anything cuts a secret into parts that no rule knows.
 * And nothing that is read goes into text.db.
 */
export function whileMasking<Result>(masker: Masker, work: () => Result): Result {
  return active.run(masker, work);
}

export function activeMasker(): Masker | undefined {
  return active.getStore();
}
