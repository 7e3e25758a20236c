// In the engine: answers a request to read.
import type { IncomingMessage, ServerResponse } from 'node:http';
import * as z from 'zod';
import { MurError, messageOf } from '../../base/errors.ts';
import { collectPiledGarbage } from '../../base/memory.ts';
import { Ppocr } from './ppocr/ppocr.ts';
import type { Print, Reader } from './print.ts';
import type { ReadJob } from './protocol.ts';
import type { Raster } from './raster.ts';
import { Tesseract } from './tesseract.ts';

const jobSchema: z.ZodType<ReadJob> = z.object({
  width: z.int().positive(),
  height: z.int().positive(),
  reader: z.discriminatedUnion('by', [
    z.object({ by: z.literal('tesseract') }),
    z.object({
      by: z.literal('ppocr'),
      weights: z.object({ detector: z.string(), recogniser: z.string(), alphabet: z.string() }),
    }),
  ]),
});

interface LoadedReader {
  read(raster: Raster, signal: AbortSignal): Promise<Print>;
  release(): Promise<void>;
}

let loaded: { by: Reader['by']; reader: LoadedReader } | undefined;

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
    response.end(JSON.stringify(await (await load(reader)).read({ data, width, height }, signal)));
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

async function load(wanted: Reader): Promise<LoadedReader> {
  if (loaded?.by !== wanted.by) {
    await loaded?.reader.release();
    loaded = undefined;
    loaded = { by: wanted.by, reader: await (wanted.by === 'ppocr' ? Ppocr.load(wanted.weights) : Tesseract.load()) };
  }
  return loaded.reader;
}
