// PP-OCR: one network finds the runs of print, and another reads each.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { MurError } from '../../../base/errors.ts';
import { collectPiledGarbage } from '../../../base/memory.ts';
import { decodeText } from '../../../base/text.ts';
import { loadOnnx, loadSharp, type Session } from '../../server/runtime.ts';
import { openSession } from '../../server/session.ts';
import type { Fragment, Print, Weights } from '../print.ts';
import type { Raster } from '../raster.ts';
import { degreesOf, facing, type Strip, turned } from '../strip.ts';
import { PUBLISHED } from '../weights.ts';
import { parseAlphabet } from './ctc.ts';
import { Detector } from './detect.ts';
import { directionOf, isLong, type ReadStrip, runsAlong } from './direction.ts';
import { networkOf } from './network.ts';
import { Recogniser } from './recognise.ts';
import { rewriteRecogniser } from './rewrite.ts';

const LEAST_CONFIDENCE = 0.5;
/** Below this, a long strip is tried the other way round too. */
const SURE = 0.8;

export class Ppocr {
  readonly #sessions: Session[];
  readonly #detector: Detector;
  readonly #recogniser: Recogniser;

  static async load(weights: Weights): Promise<Ppocr> {
    const onnx = loadOnnx();
    const alphabet = parseAlphabet((await readChecked(weights, 'alphabet')).toString());
    const detection = await openSession(onnx, await readChecked(weights, 'detector'));
    const recognition = await openSession(onnx, rewriteRecogniser(await readChecked(weights, 'recogniser')));
    return new Ppocr(
      [detection, recognition],
      new Detector(networkOf(onnx, detection), loadSharp()),
      new Recogniser(networkOf(onnx, recognition), alphabet),
    );
  }

  private constructor(sessions: Session[], detector: Detector, recogniser: Recogniser) {
    this.#sessions = sessions;
    this.#detector = detector;
    this.#recogniser = recogniser;
  }

  async read(page: Raster, signal: AbortSignal): Promise<Print> {
    const read: ReadStrip = (strip) => this.#recogniser.read(page, strip, signal);
    const strips = await this.#detector.find(page, signal);
    const direction = await directionOf(strips, read);
    const fragments: Fragment[] = [];
    for (const strip of strips) {
      const fragment = await readBestWay(strip, direction, read);
      if (fragment.confidence >= LEAST_CONFIDENCE) fragments.push(fragment);
      collectPiledGarbage();
    }
    return { by: 'ppocr', fragments, degrees: fragments.length ? degreesOf(direction) : 0 };
  }

  async release(): Promise<void> {
    for (const session of this.#sessions) await session.release();
  }
}

/** Most print runs as the page does. A note in the margin or a chart's label may not. */
async function readBestWay(strip: Strip, direction: number, read: ReadStrip): Promise<Fragment> {
  const usual = facing(strip, direction);
  if (!isLong(strip)) return read(usual);
  const ways = runsAlong(strip, direction) ? [usual, turned(usual, 2)] : [turned(usual, -1), turned(usual, 1), usual];
  const readings: Fragment[] = [];
  for (const way of ways) {
    const reading = await read(way);
    readings.push(reading);
    if (way === usual && reading.confidence >= SURE) break;
  }
  return readings.reduce((best, reading) => (reading.confidence > best.confidence ? reading : best));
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
