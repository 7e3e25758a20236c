// The reader for a machine that cannot get PP-OCR. It runs as WebAssembly, in a thread of its own.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { unlessAborted } from '../../base/waiting.ts';
import { type Region, scaled } from '../../vision/geometry.ts';
import { tesseractFolder } from '../layout.ts';
import type { Fragment, Print } from './print.ts';
import { drawStrip, type Raster } from './raster.ts';
import { straightened } from './skew.ts';
import { boundsOf, degreesOf, partOf, type Strip, turned } from './strip.ts';

// The little that we use of tesseract.js, which is installed in the cache.
interface Corners {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}
interface Piece {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  bbox: Corners;
}
interface Line extends Piece {
  baseline: Corners;
  words: Piece[];
}
interface Worker {
  setParameters(parameters: Record<string, string>): Promise<unknown>;
  recognize(
    image: Buffer,
    options: object,
    output: object,
  ): Promise<{ data: { blocks: { paragraphs: { lines: Line[] }[] }[] | null } }>;
  terminate(): Promise<unknown>;
}

const LSTM_ONLY = 1;
/** The page as one block. Tesseract's own search for columns drops the amounts of a receipt. */
const SINGLE_BLOCK = '6';
/** Tesseract misreads the letters of a screenshot at their own size. */
const SMALL = { pixels: 2_500_000, zoom: 2 };
/** Tesseract's own limit. */
const MAX_EDGE = 32_000;
const SURE = 0.7;
const LEAST_CONFIDENCE = 0.3;
/** A gap of more line heights than this ends a fragment. */
const WIDEST_SPACE = 1.5;

export class Tesseract {
  #worker?: Worker;

  static async load(): Promise<Tesseract> {
    return new Tesseract();
  }

  /** Tries each way up, until most of what it reads is sure. */
  async read(raster: Raster, signal: AbortSignal): Promise<Print> {
    const { width, height } = raster;
    const page = { x: width / 2, y: height / 2, length: width, thickness: height, angle: 0 };
    let best: { print: Print; sure: number } | undefined;
    for (const quarters of [0, 2, 1, 3]) {
      // On a slope it would pair a label with the next row's amount.
      const print = await this.#readStrip(raster, straightened(raster, turned(page, quarters)), signal);
      const sure = lettersIn(print.fragments.filter(({ confidence }) => confidence >= SURE));
      if (!best || sure > best.sure) best = { print, sure };
      if (sure > lettersIn(print.fragments) / 2 && best.print === print) break;
    }
    const { fragments = [], degrees = 0 } = best?.sure ? best.print : {};
    return { by: 'tesseract', degrees, fragments: fragments.filter((one) => one.confidence >= LEAST_CONFIDENCE) };
  }

  async release(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  async #readStrip(raster: Raster, page: Strip, signal: AbortSignal): Promise<Print> {
    const { length, thickness } = page;
    const zoom = Math.min(length * thickness < SMALL.pixels ? SMALL.zoom : 1, MAX_EDGE / Math.max(length, thickness));
    const drawn = drawStrip(raster, page, scaled({ width: length, height: thickness }, zoom));
    const lines = await this.#recognise(drawn, signal);
    const place = ({ x0, y0, x1, y1 }: Corners): Region =>
      boundsOf(partOf(page, { x: x0 / zoom, y: y0 / zoom, width: (x1 - x0) / zoom, height: (y1 - y0) / zoom }));
    const fragments = lines.flatMap(runsOf).map(
      (words): Fragment => ({
        text: words.map(({ text }) => text).join(' '),
        box: place(words.map(({ bbox }) => bbox).reduce(union)),
        confidence: Math.round(words.reduce((sum, { confidence }) => sum + confidence, 0) / words.length) / 100,
        words: words.map(({ text, bbox }) => ({ text, box: place(bbox) })),
      }),
    );
    const slopes = lines.map(({ baseline: { x0, y0, x1, y1 } }) => Math.atan2(y1 - y0, x1 - x0)).sort((a, b) => a - b);
    return { by: 'tesseract', fragments, degrees: degreesOf(page.angle + (slopes[slopes.length >> 1] ?? 0)) };
  }

  async #recognise(raster: Raster, signal: AbortSignal): Promise<Line[]> {
    this.#worker ??= await startWorker();
    try {
      const { data } = await unlessAborted(this.#worker.recognize(asPgm(raster), {}, { blocks: true }), signal);
      return (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines));
    } catch (error) {
      // Ending its thread is the only way to stop it.
      await this.release();
      throw error;
    }
  }
}

async function startWorker(): Promise<Worker> {
  const load = createRequire(join(tesseractFolder(), 'package.json'));
  const langPath = join(tesseractFolder(), 'node_modules', '@tesseract.js-data', 'eng', '4.0.0_best_int');
  // Without a handler, a failed job is also thrown where nothing can catch it.
  const options = { langPath, cacheMethod: 'none', errorHandler: () => {} };
  const worker: Worker = await load('tesseract.js').createWorker('eng', LSTM_ONLY, options);
  await worker.setParameters({ tessedit_pageseg_mode: SINGLE_BLOCK, user_defined_dpi: '300' });
  return worker;
}

/** In grey, and dark on light. */
function asPgm({ data, width, height }: Raster): Buffer {
  const grey = new Uint8Array(width * height);
  let sum = 0;
  for (let i = 0; i < grey.length; i++) {
    grey[i] = ((data[3 * i] ?? 0) + 2 * (data[3 * i + 1] ?? 0) + (data[3 * i + 2] ?? 0)) >> 2;
    sum += grey[i] ?? 0;
  }
  const isDark = sum / grey.length < 100;
  return Buffer.concat([
    Buffer.from(`P5\n${width} ${height}\n255\n`),
    isDark ? grey.map((level) => 255 - level) : grey,
  ]);
}

/** Tesseract's lines run across the whole page, through any columns. */
function runsOf({ words, bbox }: Line): Piece[][] {
  const runs: Piece[][] = [];
  for (const word of words.filter(({ text }) => text.trim())) {
    const run = runs.at(-1);
    const gap = word.bbox.x0 - (run?.at(-1)?.bbox.x1 ?? 0);
    if (run && gap <= WIDEST_SPACE * (bbox.y1 - bbox.y0)) run.push(word);
    else runs.push([word]);
  }
  return runs;
}

function union(a: Corners, b: Corners): Corners {
  return { x0: Math.min(a.x0, b.x0), y0: Math.min(a.y0, b.y0), x1: Math.max(a.x1, b.x1), y1: Math.max(a.y1, b.y1) };
}

function lettersIn(fragments: Fragment[]): number {
  return fragments.reduce((sum, { text }) => sum + text.length, 0);
}
