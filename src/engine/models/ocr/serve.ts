// In the engine: the route for OCR.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { MurError, messageOf } from '../../../base/errors.ts';
import { collectPiledGarbage } from '../../../base/memory.ts';
import type { Host, Job } from '../../host/host.ts';
import { ocrModel } from './model.ts';
import { OcrJob } from './protocol.ts';
import type { Raster } from './raster.ts';
import type { OcrResult } from './types.ts';

export async function serveOcr(
  host: Host,
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  response.setHeader('content-type', 'application/json');
  try {
    response.end(JSON.stringify(await host.run('ocr', () => readJob(request), signal)));
  } catch (error) {
    if (signal.aborted) return;
    const code = error instanceof MurError ? error.code : undefined;
    if (!code) console.error(error);
    response.writeHead(500).end(JSON.stringify({ error: { code, message: messageOf(error) } }));
  } finally {
    collectPiledGarbage();
  }
}

async function readJob(request: IncomingMessage): Promise<Job<Raster, OcrResult>> {
  const query = new URL(request.url ?? '', 'http://engine').searchParams;
  const { ocr, width, height } = OcrJob.parse(JSON.parse(query.get('job') ?? ''));
  return { model: ocrModel(ocr), input: { data: await receive(request, width * height * 3), width, height } };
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
