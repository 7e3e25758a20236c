// Gets a reader: PP-OCR if it can be had, and otherwise Tesseract.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MurError } from '../../base/errors.ts';
import { formatBytes } from '../../base/format.ts';
import { engineFolder, hubWasBusy, readerFolder, tesseractFolder } from '../layout.ts';
import { byteBar } from '../pull/announce.ts';
import { Busy, download } from '../pull/download.ts';
import { fromHub, hubUrl } from '../pull/hub.ts';
import { ENGINE, install, TESSERACT } from '../pull/install.ts';
import { checkPlatform } from '../pull/platform.ts';
import { type PullOptions, withCacheLock } from '../pull/pull.ts';
import { isPpocrInstalled, usersFolder } from './installed.ts';
import type { Print } from './types.ts';
import { findWeights, PUBLISHED } from './weights.ts';

const FILES = Object.values(PUBLISHED);
const TOTAL_BYTES = FILES.reduce((sum, { bytes }) => sum + bytes, 0);
/** Short, since there is another reader to turn to. */
const PATIENCE = { stallMs: 10_000, maxWaitMs: 60_000 };

/** Gives the reader that is now ready. */
export async function pullReader(options: PullOptions): Promise<Print['by']> {
  const folder = usersFolder();
  if (folder) findWeights(folder);
  if (isPpocrInstalled()) return 'ppocr';
  return withCacheLock(options, async () => {
    await rm(hubWasBusy(), { force: true });
    try {
      await pullPpocr(folder !== undefined, options);
      return 'ppocr';
    } catch (error) {
      // Someone who names weights wants those.
      if (folder || !(error instanceof MurError) || options.signal?.aborted) throw error;
      if (error instanceof Busy) await writeFile(hubWasBusy(), '');
      await pullTesseract(error.problem, options);
      return 'tesseract';
    }
  });
}

async function pullPpocr(hasWeights: boolean, options: PullOptions): Promise<void> {
  checkPlatform('PP-OCR');
  if (!hasWeights && !existsSync(readerFolder())) await downloadWeights(options);
  if (existsSync(engineFolder())) return;
  const text = `Downloading the reader's engine (${formatBytes(ENGINE.downloadBytes)}) through npm, once.`;
  options.onProgress({ type: 'notice', text });
  await install(ENGINE, options);
}

async function downloadWeights(options: PullOptions): Promise<void> {
  const { onProgress } = options;
  const text = `Downloading the reader, PP-OCR (${formatBytes(TOTAL_BYTES)}), from ${hubUrl().host}, once.`;
  onProgress({ type: 'notice', text });
  const bar = byteBar('Downloading the reader', onProgress);
  const unfinished = `${readerFolder()}-download`;
  let before = 0;
  for (const { repository, revision, file, bytes, sha256 } of FILES) {
    const path = join(unfinished, basename(repository), file);
    await mkdir(dirname(path), { recursive: true });
    const onBytes = (done: number): void => bar(before + done, TOTAL_BYTES);
    await fromHub({ repository, revision, file }, options, (url, fetching) =>
      download({ ...fetching, ...PATIENCE, url, path, sha256, onBytes }),
    );
    before += bytes;
  }
  await rename(unfinished, readerFolder());
}

async function pullTesseract(whyNotPpocr: string, options: PullOptions): Promise<void> {
  const say = (text: string): void => options.onProgress({ type: 'notice', text });
  say(`PP-OCR could not be installed. ${whyNotPpocr}`);
  if (existsSync(tesseractFolder())) return;
  say(`Downloading Tesseract (${formatBytes(TESSERACT.downloadBytes)}) through npm in its place, once.`);
  await install(TESSERACT, options).catch((error: unknown) => {
    if (!(error instanceof MurError)) throw error;
    throw new MurError(
      'download-failed',
      `There is no reader for print in pictures. ${whyNotPpocr} ${error.problem}`,
      'Check the network, then run: mur model pull reader',
    );
  });
}
