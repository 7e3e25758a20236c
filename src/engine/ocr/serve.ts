// In the engine: answers a request to read.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { MurError, messageOf } from '../../base/errors.ts';
import { collectPiledGarbage } from '../../base/memory.ts';
import { Ppocr } from './ppocr/ppocr.ts';
import type { ReadJob } from './protocol.ts';
import type { Raster } from './raster.ts';
import { Tesseract } from './tesseract.ts';
import type { Print, Reader } from './types.ts';

const languages = z.object({ folder: z.string(), names: z.array(z.string()) }).optional();
const jobSchema: z.ZodType<ReadJob> = z.object({
  width: z.int().positive(),
  height: z.int().positive(),
  reader: z.discriminatedUnion('by', [
    z.object({ by: z.literal('tesseract'), languages }),
    z.object({
      by: z.literal('ppocr'),
      languages,
      weights: z.object({ detector: z.string(), recogniser: z.string(), alphabet: z.string() }),
    }),
  ]),
});

let ppocr: Ppocr | undefined;
let tesseract: Tesseract | undefined;

/** One call at a time. */
export async function serveReading(
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  response.setHeader('content-type', 'application/json');
  try {
    signal.throwIfAborted();
    const query = new URL(request.url ?? '', 'http://engine').searchParams;
    const { reader, width, height } = jobSchema.parse(JSON.parse(query.get('job') ?? ''));
    const data = await receive(request, width * height * 3);
    response.end(JSON.stringify(await read(reader, { data, width, height }, signal)));
  } catch (error) {
    if (signal.aborted) return;
    const code = error instanceof MurError ? error.code : undefined;
    if (!code) console.error(error);
    response.writeHead(500).end(JSON.stringify({ error: { code, message: messageOf(error) } }));
  } finally {
    collectPiledGarbage();
  }
}

/** Into one array, since joining the pieces afterwards would hold the page twice. */
async function receive(request: IncomingMessage, length: number): Promise<Uint8Array> {
  if (Number(request.headers['content-length']) !== length) throw new Error('The pixels do not match their size.');
  const data = new Uint8Array(length);
  let filled = 0;
  for await (const chunk of request) {
    data.set(chunk, filled);
    filled += chunk.length;
  }
  return data;
}

async function read(reader: Reader, raster: Raster, signal: AbortSignal): Promise<Print> {
  if (!isDeepStrictEqual(tesseract?.languages, reader.languages) || (reader.by === 'ppocr' && !reader.languages)) {
    await tesseract?.release();
    tesseract = undefined;
  }
  const other = tesseract ?? new Tesseract(reader.languages);
  tesseract = other;
  if (reader.by === 'tesseract') return other.read(raster, signal);
  ppocr ??= await Ppocr.load(reader.weights);
  return ppocr.read(raster, signal, reader.languages && ((strip) => other.readLine(raster, strip, signal)));
}
