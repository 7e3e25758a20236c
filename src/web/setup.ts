// `mur setup` for the page. A request names a choice by its id and the server looks it up again,
// so no request can make a key go to an address of its own.
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { failureOf, MurError } from '../base/errors.ts';
import { type Candidate, type Found, findModels, pullModel, useModel } from '../manage/setup.ts';
import type { SetupEvent, SetupFacts, SetupRequest } from './api.ts';
import { choicesOf } from './choices.ts';
import { requirePerson } from './person.ts';

const Url = z.string().trim().optional();
const Request: z.ZodType<SetupRequest> = z.object({
  url: Url,
  pick: z.union([z.object({ id: z.string() }), z.object({ pull: z.string().trim().min(1) })]),
});

export function setupRoutes(): Hono {
  return new Hono()
    .use((c, next) => {
      requirePerson(c, 'choose a model', 'mur setup');
      return next();
    })
    .post('/find', async (c) => {
      const found = await find(Url.parse(c.req.query('url')), c.req.raw.signal);
      const { ollama, pullOffer, skipped, withoutVision } = found;
      return c.json<SetupFacts>({
        choices: choicesOf(found).map(({ choice }) => choice),
        ollama: ollama && { host: ollama.host, local: ollama.local },
        pullOffer: pullOffer && { model: pullOffer.model, bytes: pullOffer.bytes },
        withoutVision: withoutVision.length,
        skipped,
      });
    })
    .post('/use', async (c) => {
      const request = Request.parse(await c.req.json());
      return streamSSE(c, async (sse) => {
        let written = Promise.resolve();
        const send = (event: SetupEvent): void => {
          written = written.then(() => sse.writeSSE({ data: JSON.stringify(event) }));
        };
        await adopt(request, send, c.req.raw.signal).catch((error: unknown) =>
          send({ type: 'failed', message: failureOf(error).message }),
        );
        await written;
      });
    });
}

function find(url: string | undefined, signal: AbortSignal): Promise<Found> {
  return findModels({ urls: url ? [url] : undefined, signal });
}

async function adopt(request: SetupRequest, send: (event: SetupEvent) => void, signal: AbortSignal): Promise<void> {
  const candidate = await candidateFor(request, send, signal);
  const { model } = candidate;
  send({ type: 'checking', model });
  const outcome = await useModel(candidate, { signal });
  if (outcome.ok) return send({ type: 'chosen', chosen: outcome });
  const cause = outcome.verdict === 'blind' ? 'did not read the test picture' : 'could not be asked';
  send({ type: 'failed', message: `${model} ${cause}, so nothing was changed.\n${outcome.detail}` });
}

async function candidateFor(
  { url, pick }: SetupRequest,
  send: (event: SetupEvent) => void,
  signal: AbortSignal,
): Promise<Candidate> {
  const found = await find(url, signal);
  const gone = new MurError('model-unreachable', 'Its server no longer offers that.', 'Check it, and look again.');
  if ('id' in pick) {
    const match = choicesOf(found).find(({ choice }) => choice.id === pick.id);
    if (!match) throw gone;
    return match.candidate;
  }
  if (!found.ollama) throw gone;
  return pullModel(found.ollama, pick.pull, {
    signal,
    onProgress: (progress) => {
      if (progress.type === 'progress') send(progress);
    },
  });
}
