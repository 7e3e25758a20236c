// PP-OCR: one network finds the runs of text, and another reads each.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { MurError } from '../../../../base/errors.ts';
import { collectPiledGarbage } from '../../../../base/memory.ts';
import { decodeText } from '../../../../base/text.ts';
import { loadOnnx, loadSharp, type Session } from '../../../host/runtime.ts';
import { openSession } from '../../../host/session.ts';
import type { Raster } from '../raster.ts';
import { facing, type Strip, turned } from '../strip.ts';
import type { OcrResult, Weights } from '../types.ts';
import { PUBLISHED } from '../weights.ts';
import { parseAlphabet } from './ctc.ts';
import { Detector } from './detect.ts';
import { directionOf, isLong, type ReadStrip, runsAlong } from './direction.ts';
import { type FallbackOcr, isForeign, sortOut, UNSURE } from './foreign.ts';
import { networkOf } from './network.ts';
import { type Reading, Recogniser } from './recognise.ts';
import { rewriteRecogniser } from './rewrite.ts';

/** From this on, a long strip is taken to run as the page does. */
const SURE = 0.8;

export class Ppocr {
  readonly #detector: Detector;
  readonly #recogniser: Recogniser;
  readonly #sessions: Session[];

  static async load(weights: Weights): Promise<Ppocr> {
    const onnx = loadOnnx();
    const alphabet = parseAlphabet((await readChecked(weights, 'alphabet')).toString());
    // Both files are checked first, so that a damaged one leaves no session open.
    const [detector, recogniser] = [await readChecked(weights, 'detector'), await readChecked(weights, 'recogniser')];
    const detection = await openSession(onnx, detector);
    const recognition = await openSession(onnx, rewriteRecogniser(recogniser));
    return new Ppocr(
      new Detector(networkOf(onnx, detection), loadSharp()),
      new Recogniser(networkOf(onnx, recognition), alphabet),
      [detection, recognition],
    );
  }

  private constructor(detector: Detector, recogniser: Recogniser, sessions: Session[]) {
    this.#detector = detector;
    this.#recogniser = recogniser;
    this.#sessions = sessions;
  }

  async release(): Promise<void> {
    for (const session of this.#sessions) await session.release();
  }

  async read(page: Raster, signal: AbortSignal, second?: FallbackOcr): Promise<OcrResult> {
    const read: ReadStrip = (strip) => this.#recogniser.read(page, strip, signal);
    const strips = await this.#detector.find(page, signal);
    const direction = await directionOf(strips, read);
    const readings: Reading[] = [];
    for (const strip of strips) {
      readings.push(await readBestWay(strip, direction, read));
      collectPiledGarbage();
    }
    return sortOut(readings, direction, second);
  }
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
