// OCR of a part of a page, done only once.

import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import {
  chosenLanguages,
  installedOcr,
  type OcrOptions,
  type OcrResult,
  recognisePage,
} from '../engine/models/ocr/index.ts';
import { type Region, scaled } from '../image/geometry.ts';
import type { Page } from '../media/decoders/page.ts';
import type { Source } from '../media/source.ts';
import { cacheOf } from './part-cache.ts';

interface PartOptions extends OcrOptions {
  region: Region;
}

/** By the place and the pixels of the part. */
const repeated = new LRUCache<string, Promise<OcrResult>>({ max: 32 });

export async function cachedOcr(
  source: Source,
  place: number | string,
  page: Page,
  options: PartOptions,
): Promise<OcrResult> {
  const { x, y, width, height } = options.region;
  const part = [place, x, y, width, height, ...(options.isStamp ? ['stamp'] : []), ...chosenLanguages()];
  const cache = await cacheOf<OcrResult>(source, part, options.onProgress);
  const known = cache.get();
  if (known && isCurrent(known)) return { ...known, unread: known.unread ?? [] };
  const result = await (options.isStamp ? readStamp(source.sha256, page, options) : recognisePage(page, options));
  cache.set(result);
  return result;
}

/** A result without `unread` is from a version that gave other letters for a script that it lacked. */
function isCurrent({ by, fragments, unread }: Omit<OcrResult, 'unread'> & Partial<OcrResult>): boolean {
  // What Tesseract read is read again once PP-OCR is installed.
  if (unread) return by === 'ppocr' || installedOcr() !== 'ppocr';
  // Text in such a script came out unsure, or with too few letters for its length. Sound text is not worth a download.
  const isSound = ({ text, confidence, box }: OcrResult['fragments'][number]): boolean =>
    confidence >= 0.9 && text.length >= box.width / box.height;
  return !installedOcr() && fragments.length > 0 && fragments.every(isSound);
}

async function readStamp(sha256: string, whole: Page, options: PartOptions): Promise<OcrResult> {
  const page = { ...whole, draw: whole.drawWithoutText ?? whole.draw };
  const { data } = await page.draw(options.region, scaled(options.region, page.vectorScale ?? 1));
  const about = JSON.stringify([sha256, options.region, installedOcr(), chosenLanguages()]);
  const key = createHash('sha256').update(about).update(data).digest('hex');
  // Another caller's reading may have been canceled.
  const earlier = await repeated.get(key)?.catch(() => undefined);
  if (earlier) return earlier;
  const reading = recognisePage(page, options);
  repeated.set(key, reading);
  return reading;
}
