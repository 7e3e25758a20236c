// A user's machine for one test: an empty home, a folder of pictures, a model's server, and the built command.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { test as base, expect, onTestFinished } from 'vitest';
import { KEY, StandIn } from './stand-in.ts';

export const ROOT = resolve(import.meta.dirname, '../..');

export class World {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'mur-')));
  pics = join(this.home, 'pics');
  env = {
    HOME: this.home,
    PATH: process.env.PATH,
    MUR_HOME: join(this.home, '.mur'),
    THE_KEY: KEY,
    // Keeps setup away from the usual ports, where the developer's own servers may be.
    MUR_SETUP_URLS: 'none',
  };
  server = new StandIn();

  file(name, content) {
    const path = resolve(this.pics, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  murPath(...parts) {
    return join(this.env.MUR_HOME, ...parts);
  }

  /** An entry of models.yaml for the stand-in. */
  entry(api, more = {}) {
    const { origin } = this.server;
    const isOpenAi = api === 'chat' || api === 'responses';
    const where = isOpenAi
      ? { provider: 'openai', api, base_url: `${origin}/v1` }
      : { provider: api, base_url: origin };
    return { ...where, model: 'm', secret: 'env:THE_KEY', ...more };
  }

  /** Makes the stand-in the default model, `eyes`. */
  model(api = 'chat', entry = {}, others = {}) {
    this.file(this.murPath('models.yaml'), JSON.stringify({ models: { eyes: this.entry(api, entry), ...others } }));
    this.file(this.murPath('config.yaml'), 'models:\n  default: eyes\n');
  }

  /** The agent `eye`, which may read `pics`. */
  agent(profile = {}) {
    const entitlements = { filesystem: { read: [this.pics] } };
    this.file(this.murPath('agents/eye/profile.yaml'), JSON.stringify({ entitlements, ...profile }));
  }

  spawn(args, { script = join(ROOT, 'dist/mur.cjs'), cwd = this.pics, env = this.env } = {}) {
    return spawn(process.execPath, [script, ...args], { cwd, env });
  }

  /** Runs a command to its end, and checks the exit code unless that is `null`. */
  async mur(args, { stdin = '', exit = 0, ...options } = {}) {
    const child = this.spawn(args, options);
    child.stdin.on('error', () => {}).end(stdin);
    const [stdout, stderr, [code]] = await Promise.all([
      readText(child.stdout),
      readText(child.stderr),
      once(child, 'close'),
    ]);
    if (exit !== null) expect(code, stderr).toBe(exit);
    expect(stderr).not.toMatch(/^\s+at /m);
    return { stdout, stderr, code };
  }

  /** `mur agent send eye …`, with what it printed. */
  async send(args, options?) {
    const { stdout, stderr } = await this.mur(['agent', 'send', 'eye', ...[args].flat()], options);
    return { ...JSON.parse(stdout), stderr };
  }

  /** A turn in which the model makes these calls, each `[name, args]`, and then answers. */
  use(...calls) {
    this.server.steps.push({ calls });
    return this.send('Go on.');
  }

  /** Calls the running agent over its socket. A stream gives the list of its answers. */
  async rpc(method, params) {
    const call = request({ socketPath: this.murPath('agents/eye/agent.sock'), method: 'POST', agent: false });
    const [response] = await once(call.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })), 'response');
    const body = await readText(response);
    return body.startsWith('data:') ? body.match(/(?<=^data: ).*/gm).map((line) => JSON.parse(line)) : JSON.parse(body);
  }

  /** Reads a stream until it holds these words, and hangs up. The turn goes on. */
  async streamUntil(words, method, params) {
    const call = request({ socketPath: this.murPath('agents/eye/agent.sock'), method: 'POST', agent: false });
    const [response] = await once(call.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })), 'response');
    let heard = '';
    for await (const chunk of response) {
      heard += chunk;
      if (heard.includes(words)) return;
    }
    throw new Error(`The stream ended without "${words}": ${heard}`);
  }

  /** Starts the agent on a free port. Gives its URL, its token, and a `fetch` that sends that. */
  async expose() {
    const probe = createServer();
    await once(probe.listen(0, '127.0.0.1'), 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    const { url, token } = JSON.parse(
      (await this.mur(['agent', 'expose', 'eye', '--port', String(port), '--json'])).stdout,
    );
    await this.mur(['agent', 'restart', 'eye']);
    const withToken = (path, init = {}) => {
      const headers = new Headers(init.headers);
      headers.set('authorization', `Bearer ${token}`);
      return fetch(new URL(path, url), { ...init, headers });
    };
    return { url, port, token, fetch: withToken };
  }

  async agents() {
    return JSON.parse((await this.mur(['agent', 'list', '--json'])).stdout);
  }

  async close() {
    this.server.close();
    for (const { name, pid } of await this.agents()) if (pid) await this.mur(['agent', 'stop', name]);
    rmSync(this.home, { recursive: true, force: true });
  }
}

export async function openWorld() {
  const world = new World();
  mkdirSync(world.pics);
  await world.server.listen();
  return world;
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const world = await openWorld();
    await use(world);
    await world.close();
  },
});

/** Each receipt's reason, or its status where it has none. */
export const fates = ({ images }) => images.map(({ status, reason }) => reason ?? status);

/** A zombie, which nobody has reaped yet, is not. */
export const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());

/** The system's browsers. Set CHROMIUM or FIREFOX to use another. */
export const chromiumPath = () => browserPath('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
export const firefoxPath = () => browserPath('FIREFOX', ['firefox-esr', 'firefox']);

function browserPath(variable, commands) {
  const lookUp = commands.map((command) => `command -v ${command}`).join(' || ');
  const found = process.env[variable] ?? spawnSync('sh', ['-c', lookUp], { encoding: 'utf8' }).stdout.trim();
  if (!found) throw new Error(`These tests need ${commands[0]}. Install it, or set ${variable} to its path.`);
  return found;
}

/** A server on loopback, until the test ends. Gives its origin. */
export async function serving(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
