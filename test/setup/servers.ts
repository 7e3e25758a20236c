// Model servers as setup meets them. Each lists its models in its own way, and hands questions on to the stand-in.
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import { drawCode } from '../../src/look/draw-code.ts';
import { serving } from '../support/world.ts';

const QUESTIONS = /^\/(api\/chat|v1\/(chat\/completions|messages))$/;

/** `routes` maps a path to its JSON, or to a function of the request's body and the response. */
export async function modelServer(world, routes) {
  const heard = [];
  const origin = await serving(async (incoming, response) => {
    const { url, method, headers } = incoming;
    const path = url.split('?')[0];
    const raw = await buffer(incoming);
    heard.push({ path, headers });
    if (QUESTIONS.test(path)) {
      const pass = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      request(world.server.origin + url, { method, headers }, pass).end(raw);
      return;
    }
    const route = routes[path];
    const answer = typeof route === 'function' ? route(raw.length ? JSON.parse(raw) : {}, response) : route;
    if (!response.headersSent) response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer));
  });
  return { origin, heard };
}

export const listOf = (ids, more = {}) => ({ object: 'list', data: ids.map((id) => ({ id, ...more })) });

const SEES = ['completion', 'vision', 'tools'];

/** `models` maps a name to its capabilities. `pullLines` is the stream of a pull. */
export function ollama(world, models = { 'qwen3.5:4b': SEES }, pullLines = [{ status: 'success' }]) {
  const remote = (name) => (models[name].includes('cloud') ? { remote_host: 'https://cloud.example' } : {});
  const names = () => Object.keys(models);
  return modelServer(world, {
    '/v1/models': () => (names().length ? listOf(names(), { owned_by: 'library' }) : { object: 'list', data: null }),
    '/api/tags': () => ({ models: names().map((name) => ({ name, ...remote(name) })) }),
    '/api/show': ({ model }) => models[model] && { capabilities: models[model], model_info: {} },
    '/api/pull': ({ model }, response) => {
      if (pullLines.at(-1).status === 'success') models[model.includes(':') ? model : `${model}:latest`] = SEES;
      response.writeHead(200).end(pullLines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    },
  });
}

export const vllm = (world, ...ids) => modelServer(world, { '/v1/models': listOf(ids, { owned_by: 'vllm' }) });

const greys = (png) => sharp(png).resize(512, 256, { fit: 'fill' }).greyscale().raw().toBuffer();
const DIGITS = [...'0123456789'];
const samples = Promise.all(DIGITS.map(async (digit) => greys(await drawCode(digit.repeat(4)))));
/** The columns between the digits of a drawn code. */
const EDGES = [0, 166, 256, 346, 512];

/** A step for the stand-in: it reads the code from the picture's pixels, so it can only if the picture came. */
export async function readsCode({ pictures }) {
  if (!pictures.length) return { text: 'There is no picture.' };
  const [seen, known] = [await greys(pictures.at(-1)), await samples];
  const digitAt = (place) => {
    const isInside = (i) => i % 512 >= EDGES[place] && i % 512 < EDGES[place + 1];
    const errors = known.map((one) =>
      one.reduce((sum, grey, i) => sum + (isInside(i) ? Math.abs(grey - seen[i]) : 0), 0),
    );
    return errors.indexOf(Math.min(...errors));
  };
  return { text: `It says ${[0, 1, 2, 3].map(digitAt).join('')}.` };
}
