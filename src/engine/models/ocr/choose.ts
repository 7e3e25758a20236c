// Chooses the OCR model for a page, and downloads it if need be.
import { existsSync, statSync } from 'node:fs';
import pLimit from 'p-limit';
import { MurError } from '../../../base/errors.ts';
import { unlessAborted } from '../../../base/waiting.ts';
import type { PullOptions } from '../../host/pull/supply.ts';
import { hubWasBusy, ppocrFolder, tesseractFolder } from '../../layout.ts';
import { installedOcr, usersFolder } from './installed.ts';
import { findLanguages } from './languages.ts';
import type { OcrChoice } from './protocol.ts';
import type { OcrResult } from './types.ts';
import { findWeights } from './weights.ts';

/** For this long, the pages after a failed download get its error without another try. */
const RETRY_AFTER_MS = 5 * 60_000;
const TESSERACT_NOTICE =
  'Tesseract reads in place of PP-OCR, less exactly, and only English and the languages that you name. To get PP-OCR: mur model pull reader';

const oneAtATime = pLimit(1);
let lastFailure: { error: MurError; at: number } | undefined;
let hasToldOfTesseract = false;

export async function chooseOcr({ onProgress, signal }: Partial<PullOptions>): Promise<OcrChoice> {
  const languages = findLanguages();
  const pull = <Result>(get: (options: PullOptions) => Promise<Result>): Promise<Result> =>
    unlessAborted(oneAtATime(get, { onProgress: onProgress ?? (() => {}), signal }), signal);
  let by = installedOcr();
  if (!by || (by === 'tesseract' && isWorthAnotherPull())) by = await pull(pullUnlessFailed);
  if (languages && !existsSync(tesseractFolder())) await pull((await import('./pull.ts')).pullForLanguages);
  if (by === 'ppocr') return { by, weights: findWeights(usersFolder() ?? ppocrFolder()), languages };
  if (onProgress && !hasToldOfTesseract) {
    hasToldOfTesseract = true;
    onProgress({ type: 'notice', text: TESSERACT_NOTICE });
  }
  return { by, languages };
}

/** A hub that was only busy must not leave the user with Tesseract for good. */
function isWorthAnotherPull(): boolean {
  const busyAt = statSync(hubWasBusy(), { throwIfNoEntry: false })?.mtimeMs;
  return busyAt !== undefined && Date.now() - busyAt > RETRY_AFTER_MS;
}

async function pullUnlessFailed(options: PullOptions): Promise<OcrResult['by']> {
  options.signal?.throwIfAborted();
  if (lastFailure && performance.now() - lastFailure.at < RETRY_AFTER_MS) throw lastFailure.error;
  try {
    const installed = installedOcr();
    return installed && !isWorthAnotherPull() ? installed : await (await import('./pull.ts')).pullOcr(options);
  } catch (error) {
    const isDownload = error instanceof MurError && error.code === 'download-failed';
    if (isDownload && !options.signal?.aborted) lastFailure = { error, at: performance.now() };
    throw error;
  }
}
