// Masking for a model. A page is read once, however often and however closely it is looked at.
import { LRUCache } from 'lru-cache';
import { messageOf } from '../base/errors.ts';
import { chosenLanguages, installedOcr } from '../engine/models/ocr/index.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { Page } from '../media/decoders/page.ts';
import type { Masker, PagePlace } from '../media/masker.ts';
import type { Control } from '../media/video/video.ts';
import { maskLines } from './lines.ts';
import { findMasks, type Mask, maskedPage, Unmaskable } from './page.ts';
import { maskBlocks, maskText } from './text.ts';

/** Only boxes are kept, and never text. */
const known = new LRUCache<string, Mask[] | Unmaskable>({ max: 1024 });

export const masker: Masker = {
  async page(page, where, control = {}) {
    try {
      const masks = await masksOf(page, where, control);
      // A drawing can hold print that is legible only from close up.
      const closeUp = page.vectorScale ? where.region : undefined;
      return maskedPage(
        page,
        closeUp ? await findMasks(page, { ...control, closeUp, given: structuredClone(masks) }) : masks,
      );
    } catch (error) {
      if (error instanceof Unshowable || control.signal?.aborted) throw error;
      const cause = messageOf(error).replaceAll('\n', ' ');
      throw new Unshowable('unsupported', `Its secrets cannot be masked, since OCR could not read it. ${cause}`);
    }
  },
  text: maskText,
  blocks: maskBlocks,
  lines: maskLines,
};

async function masksOf(page: Page, { source, place }: PagePlace, { signal, onProgress }: Control): Promise<Mask[]> {
  const key = [source.sha256, place, installedOcr(), ...chosenLanguages()].join();
  const find = async (): Promise<Mask[] | Unmaskable> => {
    const own = typeof place === 'number' ? await source.text(place) : undefined;
    return findMasks(page, { own, signal, onProgress }).catch((error: unknown) =>
      error instanceof Unmaskable ? error : Promise.reject(error),
    );
  };
  const result = known.get(key) ?? (await find());
  known.set(key, result);
  // Reading does not count against a turn's time, which any progress starts anew.
  onProgress?.({ type: 'progress', label: 'Masking secrets', done: 1, total: 1, unit: 'items' });
  if (result instanceof Unmaskable) throw result;
  return result;
}
