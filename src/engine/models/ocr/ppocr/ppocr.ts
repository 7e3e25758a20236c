// PP-OCR: one network finds the runs of text, and another reads each.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { MurError } from '../../../../base/errors.ts';
import { collectPiledGarbage } from '../../../../base/memory.ts';
import { decodeText } from '../../../../base/text.ts';
import { openSession } from '../../../host/session.ts';
import type { Weights } from '../protocol.ts';
import type { Raster } from '../raster.ts';
import { facing, type Strip, turned } from '../strip.ts';
import type { OcrResult } from '../types.ts';
import { PUBLISHED } from '../weights.ts';
import { parseAlphabet } from './ctc.ts';
import { findStrips } from './detect.ts';
import { directionOf, flippedShare, isLong, type ReadStrip, runsAlong } from './direction.ts';
import { type FallbackOcr, isForeign, separateForeign, UNSURE } from './foreign.ts';
import { networkOf } from './network.ts';
import { proofread } from './proofread.ts';
import { type Reading, recognise, spell } from './recognise.ts';
import { rewriteRecogniser } from './rewrite.ts';

/** From this confidence on, a long strip is taken to run as the page does. */
const SURE = 0.8;
/** With a larger share of its strips upside down, a page is read the other way up too. */
const MOST_FLIPPED = 0.3;

/** One reading of all strips. */
interface Pass {
  direction: number;
  readings: Reading[];
  flipped: number;
}

export interface Ppocr {
  read(page: Raster, signal: AbortSignal, fallback?: FallbackOcr): Promise<OcrResult>;
  release(): Promise<void>;
}

export async function loadPpocr(weights: Weights): Promise<Ppocr> {
  const alphabet = parseAlphabet((await readChecked(weights, 'alphabet')).toString());
  // Both files are checked first, so that a damaged one leaves no session open.
  const [detector, recogniser] = [await readChecked(weights, 'detector'), await readChecked(weights, 'recogniser')];
  const detection = await openSession(detector);
  const recognition = await openSession(rewriteRecogniser(recogniser));
  return {
    async read(page, signal, fallback) {
      const reader = { network: networkOf(recognition, signal), alphabet, page };
      const strips = await findStrips(networkOf(detection, signal), page);
      const { readings, direction } = await readStrips(strips, (strip) => recognise(reader, strip));
      const proofs: Reading[] = [];
      for (const reading of readings) proofs.push(await proofread(reading, (...view) => spell(reader, ...view)));
      return separateForeign(proofs, direction, fallback);
    },
    async release() {
      await detection.release();
      await recognition.release();
    },
  };
}

/** The samples that chose the direction may have been the back of the page, or a slip that lies on it. */
async function readStrips(strips: Strip[], read: ReadStrip): Promise<Pass> {
  const first = await readAlong(await directionOf(strips, read), strips, read);
  if (first.flipped <= MOST_FLIPPED) return first;
  const second = await readAlong(first.direction + Math.PI, strips, read);
  return second.flipped < first.flipped ? second : first;
}

async function readAlong(direction: number, strips: Strip[], read: ReadStrip): Promise<Pass> {
  const readings: Reading[] = [];
  for (const strip of strips) {
    readings.push(await readBestWay(strip, direction, read));
    collectPiledGarbage();
  }
  return { direction, readings, flipped: flippedShare(readings, direction) };
}

/** Most text runs as the page does. A note in the margin or a chart's label may not. */
async function readBestWay(strip: Strip, direction: number, read: ReadStrip): Promise<Reading> {
  const usual = facing(strip, direction);
  if (!isLong(strip)) return read(usual);
  const confidenceOf = (reading?: Reading): number => reading?.fragment.confidence ?? 0;
  if (!runsAlong(strip, direction)) {
    const readings = [await read(turned(usual, -1)), await read(turned(usual, 1)), await read(usual)];
    return readings.reduce((best, reading) => (confidenceOf(reading) > confidenceOf(best) ? reading : best));
  }
  const upright = await read(usual);
  if (confidenceOf(upright) >= UNSURE) return upright;
  const flipped = await read(turned(usual, 2));
  const isFlipped = confidenceOf(upright) < SURE && confidenceOf(flipped) >= UNSURE && !isForeign(flipped);
  return isFlipped ? flipped : { ...upright, flipped: confidenceOf(flipped) };
}

async function readChecked(weights: Weights, part: keyof Weights): Promise<Buffer> {
  const stored = await readFile(weights[part]);
  // Git on Windows changes the ends of its lines.
  const bytes = part === 'alphabet' ? Buffer.from(decodeText(stored)?.replaceAll('\r\n', '\n') ?? '') : stored;
  const { sha256, file, repository } = PUBLISHED[part];
  if (createHash('sha256').update(bytes).digest('hex') === sha256) return bytes;
  const cause = `${weights[part]} is damaged, or is not the ${file} of ${repository}.`;
  throw new MurError('model-unavailable', cause, 'Download that file again, and put it there.');
}
