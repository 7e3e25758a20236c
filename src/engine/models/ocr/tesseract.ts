// OCR for the languages that PP-OCR lacks, and for a machine that cannot get PP-OCR. It runs as WebAssembly,
// in a thread of its own.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { unlessAborted } from '../../../base/waiting.ts';
import { type Region, scaled } from '../../../image/geometry.ts';
import { tesseractFolder } from '../../layout.ts';
import type { Languages } from './protocol.ts';
import { drawStrip, greyOf, type Raster } from './raster.ts';
import { straightened } from './skew.ts';
import { boundsOf, degreesOf, partOf, type Strip, turned } from './strip.ts';
import type { Fragment, OcrResult } from './types.ts';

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

type Attempt = Pick<OcrResult, 'fragments' | 'degrees'>;
type ToRegion = (corners: Corners) => Region;

const LSTM_ONLY = 1;
/** The page as one block. Tesseract's own search for columns drops the amounts of a receipt. */
const SINGLE_BLOCK = '6';
const SINGLE_LINE = '7';
/** A single line is drawn this many pixels high, with its margins. */
const LINE_HEIGHT = 64;
/** Tesseract misreads the letters of a screenshot at their own size. */
const SMALL = { pixels: 2_500_000, zoom: 2 };
/** Tesseract's own limit. */
const MAX_EDGE = 32_000;
const SURE = 0.7;
const BEYOND_DOUBT = 0.8;
const LEAST_CONFIDENCE = 0.3;
/** A gap of more line heights than this ends a fragment. */
const WIDEST_SPACE = 1.5;

export class Tesseract {
  readonly #languages?: Languages;
  #worker?: Worker;

  constructor(languages?: Languages) {
    this.#languages = languages;
  }

  /** Tries each rotation until most of the text is read with confidence. */
  async read(raster: Raster, signal: AbortSignal): Promise<OcrResult> {
    const { width, height } = raster;
    const page = { x: width / 2, y: height / 2, length: width, thickness: height, angle: 0 };
    let best: { attempt: Attempt; sure: number } | undefined;
    for (const quarters of [0, 2, 1, 3]) {
      // On a skewed page, Tesseract would pair a label with the next row's amount.
      const attempt = await this.#readStrip(raster, straightened(raster, turned(page, quarters)), signal);
      const sure = lettersIn(attempt.fragments.filter(({ confidence }) => confidence >= SURE));
      if (!best || sure > best.sure) best = { attempt, sure };
      if (sure > lettersIn(attempt.fragments) / 2 && best.attempt === attempt) break;
    }
    const { fragments: all = [], degrees = 0 } = best?.attempt ?? {};
    const fragments = all.filter(({ confidence }) => confidence >= LEAST_CONFIDENCE);
    // Text in another script comes out as words that it is unsure of. A photo's grain gives only scraps.
    const unsure = fragments.filter(({ confidence, text }) => confidence < BEYOND_DOUBT && /\p{L}/u.test(text));
    const wordy = unsure.filter(({ text }) => /\p{L}{4}/u.test(text));
    if (lettersIn(wordy) > lettersIn(fragments) / 2) {
      const rest = fragments.filter((one) => !unsure.includes(one));
      return { by: 'tesseract', degrees, fragments: rest, unread: unsure.map(({ box }) => box) };
    }
    return { by: 'tesseract', unread: [], ...(best?.sure ? { degrees, fragments } : { degrees: 0, fragments: [] }) };
  }

  /** One run of text that PP-OCR has found. */
  async readLine(raster: Raster, strip: Strip, signal: AbortSignal): Promise<Fragment | undefined> {
    const wider = { ...strip, length: strip.length + strip.thickness / 2 };
    const zoom = Math.min(LINE_HEIGHT / strip.thickness, MAX_EDGE / wider.length);
    const { lines, place } = await this.#recognise(raster, wider, zoom, SINGLE_LINE, signal);
    const words = lines.flatMap(runsOf).flat();
    return words.length ? { ...fragmentOf(words, place, lines[0]), box: boundsOf(strip) } : undefined;
  }

  async release(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  async #readStrip(raster: Raster, page: Strip, signal: AbortSignal): Promise<Attempt> {
    const { length, thickness } = page;
    const zoom = Math.min(length * thickness < SMALL.pixels ? SMALL.zoom : 1, MAX_EDGE / Math.max(length, thickness));
    const { lines, place } = await this.#recognise(raster, page, zoom, SINGLE_BLOCK, signal);
    const fragments = lines.flatMap((line) => {
      const runs = runsOf(line);
      return runs.map((words) => fragmentOf(words, place, runs.length === 1 ? line : undefined));
    });
    const slopes = lines.map(({ baseline: { x0, y0, x1, y1 } }) => Math.atan2(y1 - y0, x1 - x0)).sort((a, b) => a - b);
    return { fragments, degrees: degreesOf(page.angle + (slopes[slopes.length >> 1] ?? 0)) };
  }

  async #recognise(
    raster: Raster,
    strip: Strip,
    zoom: number,
    mode: string,
    signal: AbortSignal,
  ): Promise<{ lines: Line[]; place: ToRegion }> {
    const drawn = drawStrip(raster, strip, scaled({ width: strip.length, height: strip.thickness }, zoom));
    const place: ToRegion = ({ x0, y0, x1, y1 }) =>
      boundsOf(partOf(strip, { x: x0 / zoom, y: y0 / zoom, width: (x1 - x0) / zoom, height: (y1 - y0) / zoom }));
    this.#worker ??= await startWorker(this.#languages);
    try {
      const reading = this.#worker.recognize(asPgm(drawn), { tessedit_pageseg_mode: mode }, { blocks: true });
      const { data } = await unlessAborted(reading, signal);
      return {
        lines: (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines)),
        place,
      };
    } catch (error) {
      // Ending its thread is the only way to stop it.
      await this.release();
      throw error;
    }
  }
}

async function startWorker(languages?: Languages): Promise<Worker> {
  const load = createRequire(join(tesseractFolder(), 'package.json'));
  const langPath = join(tesseractFolder(), 'node_modules', '@tesseract.js-data', 'eng', '4.0.0_best_int');
  // tesseract.js takes one folder of languages, but looks in its cache first.
  const cache = languages ? { cacheMethod: 'readOnly', cachePath: languages.folder } : { cacheMethod: 'none' };
  // Without a handler, a failed job is also thrown where nothing can catch it.
  const options = { langPath, ...cache, errorHandler: () => {} };
  const names = [...(languages?.names ?? []), 'eng'].join('+');
  const worker: Worker = await load('tesseract.js').createWorker(names, LSTM_ONLY, options);
  await worker.setParameters({ user_defined_dpi: '300', preserve_interword_spaces: '1' });
  return worker;
}

/** In these scripts each syllable is a word to Tesseract, and only the line's text has the real spaces. */
const BY_SYLLABLE = /[\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Han}]/u;

/** `line` is given when the words are all of it. */
function fragmentOf(words: Piece[], place: ToRegion, line?: Line): Fragment {
  const text = line && BY_SYLLABLE.test(line.text) ? line.text.trim() : words.map((word) => word.text).join(' ');
  const plain = (of: string): string => of.replace(/[\u200e\u200f]/g, '').replace(/\s+/g, ' ');
  return {
    text: plain(text),
    box: place(words.map(({ bbox }) => bbox).reduce(union)),
    confidence: Math.round(words.reduce((sum, { confidence }) => sum + confidence, 0) / words.length) / 100,
    words: words.map(({ text, bbox }) => ({ text: plain(text), box: place(bbox) })),
  };
}

/** The raster as a grey PGM file, with dark text on a light ground. */
function asPgm(raster: Raster): Buffer {
  const grey = greyOf(raster);
  const isDark = grey.reduce((sum, level) => sum + level, 0) / grey.length < 100;
  const header = Buffer.from(`P5\n${raster.width} ${raster.height}\n255\n`);
  return Buffer.concat([header, isDark ? grey.map((level) => 255 - level) : grey]);
}

/** Tesseract's lines run across the whole page, through any columns. */
function runsOf({ words, bbox }: Line): Piece[][] {
  const runs: Piece[][] = [];
  for (const word of words.filter(({ text }) => text.trim())) {
    const run = runs.at(-1);
    const before = run?.at(-1)?.bbox ?? word.bbox;
    const gap = Math.max(word.bbox.x0 - before.x1, before.x0 - word.bbox.x1);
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
