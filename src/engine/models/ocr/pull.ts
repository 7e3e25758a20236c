// Downloads OCR: PP-OCR if it can be had, and otherwise Tesseract.
import { rm, writeFile } from 'node:fs/promises';
import { MurError } from '../../../base/errors.ts';
import { formatBytes } from '../../../base/format.ts';
import { Busy } from '../../host/pull/download.ts';
import { hubFiles, hubUrl, totalBytes } from '../../host/pull/hub.ts';
import { ENGINE, npmPackages, TESSERACT } from '../../host/pull/install.ts';
import { checkPlatform } from '../../host/pull/platform.ts';
import { type Artifact, type PullOptions, supply, withCacheLock } from '../../host/pull/supply.ts';
import { hubWasBusy, ppocrFolder } from '../../layout.ts';
import { isPpocrInstalled, usersFolder } from './installed.ts';
import type { OcrResult } from './types.ts';
import { findWeights, PUBLISHED } from './weights.ts';

const FILES = Object.values(PUBLISHED);
/** Short, since Tesseract is there to fall back on. */
const PATIENCE = { stallMs: 10_000, maxWaitMs: 60_000 };

/** Gives the OCR model that is now ready. */
export async function pullOcr(options: PullOptions): Promise<OcrResult['by']> {
  const folder = usersFolder();
  if (folder) findWeights(folder);
  if (isPpocrInstalled()) return 'ppocr';
  return withCacheLock(options, async () => {
    await rm(hubWasBusy(), { force: true });
    try {
      checkPlatform('PP-OCR');
      await supply(folder ? [runtime()] : [weights(), runtime()], options);
      return 'ppocr';
    } catch (error) {
      // No fallback for a user who chose the weights with reader.folder.
      if (folder || !(error instanceof MurError) || options.signal?.aborted) throw error;
      if (error instanceof Busy) await writeFile(hubWasBusy(), '');
      await pullTesseract(error.problem, options);
      return 'tesseract';
    }
  });
}

export function pullForLanguages(options: PullOptions): Promise<void> {
  return withCacheLock(options, () => supply([tesseract('for those languages')], options));
}

function weights(): Artifact {
  const artifact = hubFiles(ppocrFolder(), FILES, 'Downloading the OCR model', PATIENCE);
  const notice = `Downloading the OCR model, PP-OCR (${formatBytes(totalBytes(FILES))}), from ${hubUrl().host}, once.`;
  return { ...artifact, notice };
}

function runtime(): Artifact {
  return npmPackages(
    ENGINE,
    `Downloading the engine for OCR (${formatBytes(ENGINE.downloadBytes)}) through npm, once.`,
  );
}

function tesseract(purpose: string): Artifact {
  const size = formatBytes(TESSERACT.downloadBytes);
  return npmPackages(TESSERACT, `Downloading Tesseract (${size}) through npm ${purpose}, once.`);
}

async function pullTesseract(whyNotPpocr: string, options: PullOptions): Promise<void> {
  options.onProgress({ type: 'notice', text: `PP-OCR could not be installed. ${whyNotPpocr}` });
  await supply([tesseract('in its place')], options).catch((error: unknown) => {
    if (!(error instanceof MurError)) throw error;
    throw new MurError(
      'download-failed',
      `There is no OCR model to read text in pictures. ${whyNotPpocr} ${error.problem}`,
      'Check the network, then run: mur model pull reader',
    );
  });
}
