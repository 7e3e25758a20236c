// For cases that change the default model: a home and a `mur web` of their own, and an Ollama to find there.
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { readsCode } from '../setup/servers.ts';
import { openWorld, serving } from '../support/world.ts';
import { serve } from './harness.ts';

/** `prepare` sets the home up before the page's server starts. */
export async function ownSite(site, prepare, hash = 'agent=eye') {
  const world = await openWorld();
  await prepare(world);
  const { server, url } = await serve(world);
  onTestFinished(async () => {
    server.kill();
    await world.close();
  });
  return { world, url, page: await site.open(hash, url) };
}

/**
 * `models` gives each name `sees`, `text`, or `drops` for one that claims vision and has none.
 * A pull stops half way until `finishPull(line)`. `answer` gives the words for any question but the sight check's.
 */
export async function ollamaWith(models, answer = () => 'A stronger answer.') {
  const ollama = { models, questions: [] };
  const routes = {
    '/api/tags': () => ({ models: Object.keys(models).map((name) => ({ name })) }),
    '/v1/models': () => ({ data: Object.keys(models).map((id) => ({ id })) }),
    '/api/show': ({ model }) => ({
      capabilities: models[model] === 'text' ? ['tools'] : ['tools', 'vision'],
      model_info: {},
    }),
    '/api/chat': async (body) => {
      const pictures = body.messages.flatMap(({ images = [] }) => images.map((image) => Buffer.from(image, 'base64')));
      const isCheck = JSON.stringify(body.messages).includes('What number is written');
      if (!isCheck) ollama.questions.push({ ...body, pictures });
      const code = isCheck && (models[body.model] === 'sees' ? (await readsCode({ pictures })).text : 'A cat.');
      return { message: { content: code || answer(body) }, done: true, done_reason: 'stop' };
    },
    '/api/pull': async ({ model }, response) => {
      response.write(`${JSON.stringify({ digest: 'a', total: 2e9, completed: 1e9 })}\n`);
      ollama.pullClosed = new Promise((resolve) => response.on('close', resolve));
      const last = await new Promise((finishPull) => Object.assign(ollama, { finishPull }));
      if (!last.error) models[model] = 'sees';
      return last;
    },
  };
  ollama.origin = await serving(async (request, response) => {
    const route = routes[request.url];
    response.writeHead(route ? 200 : 404, { 'content-type': 'application/json' });
    const body = request.method === 'POST' ? await json(request) : {};
    response.end(`${JSON.stringify((await route?.(body, response)) ?? {})}\n`);
  });
  return ollama;
}
