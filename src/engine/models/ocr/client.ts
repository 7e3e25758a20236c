// Draws a page, has the engine read it, and puts the boxes into the page's units.
import { json } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { type Failure, MurError, systemCode } from '../../../base/errors.ts';
import { homePath } from '../../../base/home.ts';
import { request } from '../../../base/http.ts';
import { unlessAborted } from '../../../base/waiting.ts';
import { type Region, type Size, scaled } from '../../../image/geometry.ts';
import type { Page } from '../../../media/decoders/page.ts';
import { engineSocket } from '../../index.ts';
import { chooseOcr } from './choose.ts';
import { opaque } from './opaque.ts';
import { MAX_PIXELS, OCR_PATH, type OcrChoice, type OcrJob } from './protocol.ts';
import type { Raster } from './raster.ts';
import type { OcrOptions, OcrResult, OcrWord } from './types.ts';

/** A page of a PDF is drawn at about 200 dots an inch, and a small part of one larger. */
const VECTOR = { zoom: 1.4, leastEdge: 1200, stampEdge: 400 };

/** One page is drawn while another is read. More would only take memory. */
const twoAtATime = pLimit(2);

export async function readPage(page: Page, options: OcrOptions): Promise<OcrResult> {
  const { region = { x: 0, y: 0, ...page.size }, signal } = options;
  const ocr = await chooseOcr(options);
  const size = sizeToRead(region, page.vectorScale, options.isStamp ? VECTOR.stampEdge : VECTOR.leastEdge);
  const reading = twoAtATime(async () => {
    signal?.throwIfAborted();
    return ask(ocr, opaque(await page.draw(region, size)), signal);
  });
  const result = await unlessAborted(reading, signal);
  const placed = <Piece extends OcrWord>({ letters, ...piece }: Piece): Omit<Piece, 'letters'> => ({
    ...piece,
    box: onPage(piece.box, size, region),
    ...(options.withLetters && { letters }),
  });
  return {
    ...result,
    unread: result.unread.map((box) => onPage(box, size, region)),
    fragments: result.fragments.map((piece) => ({ ...placed(piece), words: piece.words.map(placed) })),
  };
}

function sizeToRead(region: Region, vectorScale: number | undefined, leastEdge: number): Size {
  const { width, height } = region;
  const wanted = vectorScale ? Math.max(vectorScale * VECTOR.zoom, leastEdge / Math.max(width, height)) : 1;
  return scaled(region, Math.min(wanted, Math.sqrt(MAX_PIXELS / (width * height))));
}

async function ask(ocr: OcrChoice, { data, width, height }: Raster, signal?: AbortSignal): Promise<OcrResult> {
  const job: OcrJob = { ocr, width, height };
  const url = new URL(`${OCR_PATH}?${new URLSearchParams({ job: JSON.stringify(job) })}`, 'http://engine');
  const body = [Buffer.from(data.buffer, data.byteOffset, data.byteLength)];
  try {
    const response = await request({ url, socketPath: await engineSocket() }, { method: 'POST', body, signal });
    const answer = (await json(response)) as OcrResult | { error: Partial<Failure> };
    if (!('error' in answer)) return answer;
    const { code, message = '' } = answer.error;
    throw code ? new MurError(code, message) : engineFailure(message);
  } catch (error) {
    throw systemCode(error) && !(error instanceof MurError) ? engineFailure(`${systemCode(error)}.`) : error;
  }
}

function engineFailure(cause: string): MurError {
  const remedy = `Run \`mur model unload\`, and try again. The engine's log is ${homePath('engine.log')}.`;
  return new MurError('model-unavailable', `OCR failed: ${cause}`, remedy);
}

/** The box in whole units of the page and inside `region`, so that it can be given as a region itself. */
function onPage(box: Region, drawn: Size, region: Region): Region {
  const span = (start: number, length: number, edge: keyof Size): [number, number] => {
    const scale = region[edge] / drawn[edge];
    const from = Math.max(0, Math.min(Math.round(start * scale), region[edge] - 1));
    return [from, Math.max(1, Math.min(Math.round((start + length) * scale), region[edge]) - from)];
  };
  const [[x, width], [y, height]] = [span(box.x, box.width, 'width'), span(box.y, box.height, 'height')];
  return { x: region.x + x, y: region.y + y, width, height };
}
