// What every measure needs: an empty home, the built command, a model that answers at once, and photos.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { byCpuTime, cpuTimeOf } from './cpu-time.mjs';

sharp.cache(false);
export const CLI = join(import.meta.dirname, '../../dist/mur.cjs');
const ROUNDS = 11;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  if (byCpuTime) return cpuTimeOf(work);
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs `round` once to warm up, then gives the median of each figure that it returns. */
export async function medians(round, count = ROUNDS) {
  await round(count);
  const rounds = [];
  for (let n = 0; n < count; n++) rounds.push(await round(n));
  return rounds[0].map((_, i) => median(rounds.map((figures) => figures[i])));
}

export function noise(width, height, seed = '') {
  const data = createHash('shake128', { outputLength: width * height * 3 })
    .update(String(seed))
    .digest();
  return sharp(data, { raw: { width, height, channels: 3 } });
}

/** Soft grain, which compresses about as a photo does. */
export const drawPhoto = (width = 4032) =>
  noise(width / 4, (width * 3) / 16)
    .resize(width)
    .blur(3)
    .jpeg({ quality: 90 })
    .toBuffer();

/** A copy that differs after its end, so that no cache knows it. */
export const fresh = (photo, mark) => Buffer.concat([photo, Buffer.from(` ${mark}`)]);

/** The baseline: read, turn upright, fit to 2000 px, encode, and write as base64. */
export async function bareSharp(path) {
  const fitted = sharp(readFileSync(path)).autoOrient().resize(2000, 2000, { fit: 'inside', withoutEnlargement: true });
  return (await fitted.jpeg({ quality: 85 }).toBuffer()).toString('base64');
}

/** In megabytes, by Linux's account. */
export function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (name) => (new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1] * 1024) / 1e6;
  return { now: megabytes('VmRSS'), peak: megabytes('VmHWM') };
}

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

export class Rig {
  scratch = mkdtempSync(join(tmpdir(), 'mur-'));
  env = { ...process.env, MUR_HOME: join(this.scratch, 'home') };
  /** The calls that the model makes next, one a request, each `[name, args]`. */
  calls = [];
  /** Otherwise it answers with this, given the request's bytes. */
  answer = () => 'Seen.';
  /** For each call, the milliseconds until the next request had come in whole. */
  hops = [];
  #calledAt;
  #server = createServer((request, response) => void this.#reply(request, response));

  async open() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${this.#server.address().port}/v1`;
    await this.mur('model', 'add', 'quick', '--provider', 'local', '--model', 'm', '--base-url', url, '--default');
    this.file('home/agents/eye/profile.yaml', `entitlements: {filesystem: {read: [${join(this.scratch, 'pics')}]}}`);
    return this;
  }

  async close() {
    await this.mur('agent', 'stop', 'eye');
    await this.mur('model', 'unload');
    this.#server.close();
    rmSync(this.scratch, { recursive: true });
  }

  file(name, content) {
    const path = join(this.scratch, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  async mur(...args) {
    return (await promisify(execFile)(process.execPath, [CLI, ...args], { env: this.env, maxBuffer: 2 ** 26 })).stdout;
  }

  /** The seconds and the peak megabytes of a command. Needs GNU time. */
  async weigh(...args) {
    const run = promisify(execFile)('time', ['-f', '%e %M', process.execPath, CLI, ...args], {
      env: this.env,
      maxBuffer: 2 ** 26,
    });
    const expected = args[0] === 'diff' ? 1 : 3;
    const { stderr } = await run.catch((error) => (error.code === expected ? error : Promise.reject(error)));
    const [seconds, kilobytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
    return { seconds, megabytes: (kilobytes * 1024) / 1e6 };
  }

  /** A turn of the agent's in which the model makes these calls, each of which must deliver a picture. */
  async turn(calls, ...flags) {
    this.calls.push(...calls);
    const { images } = JSON.parse(await this.mur('agent', 'send', 'eye', 'Go.', ...flags));
    if (images.filter(({ status }) => status === 'delivered').length !== calls.length)
      throw new Error(JSON.stringify(images));
    return this.hops.splice(0);
  }

  async agent() {
    const [{ pid }] = JSON.parse(await this.mur('agent', 'list', '--json'));
    return { pid, ...memoryOf(pid), files: readdirSync(`/proc/${pid}/fd`).length };
  }

  enginePeak() {
    return memoryOf(readFileSync(join(this.env.MUR_HOME, 'engine.pid'), 'utf8')).peak;
  }

  async #reply(request, response) {
    if (!request.url.endsWith('/chat/completions')) return void response.writeHead(404).end();
    const body = await buffer(request).catch(() => undefined);
    // The agent was killed.
    if (!body) return;
    if (this.#calledAt) this.hops.push(performance.now() - this.#calledAt);
    const [name, args] = this.calls.shift() ?? [];
    const delta = name
      ? { tool_calls: [{ index: 0, function: { name, arguments: JSON.stringify(args) } }] }
      : { content: await this.answer(body) };
    this.#calledAt = name && performance.now();
    const chunk = JSON.stringify({ choices: [{ delta, finish_reason: 'stop' }] });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${chunk}\n\n`);
  }
}
