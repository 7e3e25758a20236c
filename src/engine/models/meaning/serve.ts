// In the engine: the route for meaning.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '../../../base/errors.ts';
import type { Host, Job } from '../../host/host.ts';
import { meaningModel } from './model.ts';

const Texts = z.array(z.string());

export async function serveMeaning(
  host: Host,
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const readJob = async (): Promise<Job<string[], Int8Array>> => ({
    model: meaningModel,
    input: Texts.parse(await json(request)),
  });
  try {
    response.end(Buffer.from((await host.run('meaning', readJob, signal)).buffer));
  } catch (error) {
    if (signal.aborted) return;
    console.error(error);
    response.writeHead(500).end(messageOf(error));
  }
}
