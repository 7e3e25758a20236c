import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import type { Progress } from '../../src/base/progress.ts';
import { checkPlatform } from '../../src/engine/host/pull/platform.ts';
import { BUILTIN_MODEL, isPulled, pull } from '../../src/engine/index.ts';
import { convertedFolder, engineFolder } from '../../src/engine/layout.ts';
import { serving } from '../support/world.ts';
import { Hub, sha256 } from './hub.ts';
import { tinyModel } from './tiny-model.ts';

const MODEL = 'someone/tiny';
let root: string;
let hub: Hub;
let events: Progress[];
const options = { onProgress: (event: Progress): void => void events.push(event) };

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'mur-pull-'));
  hub = await new Hub(tinyModel()).start();
  events = [];
  vi.stubEnv('MUR_CACHE', join(root, 'cache')).stubEnv('HF_ENDPOINT', `${hub.url}/`);
  // The engine counts as installed. engine.test.ts installs the real one.
  mkdirSync(engineFolder(), { recursive: true });
});

afterEach(() => {
  hub.stop();
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

function failure(code: string, message: RegExp): object {
  return { code, message: expect.stringMatching(message) };
}

function ownFolder(files: Record<string, Buffer>): string {
  const folder = mkdtempSync(join(root, 'own-'));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

describe('from a hub', () => {
  test('it says what it will do, keeps only the converted model, and then works offline', async () => {
    expect(await pull(MODEL, options)).toBe(true);
    expect(events.slice(0, 2)).toMatchObject([
      { type: 'notice', text: expect.stringContaining(MODEL) },
      { type: 'notice', text: expect.stringContaining(join(root, 'cache')) },
    ]);
    const size = tinyModel()['model.safetensors'].length;
    expect(events.at(-1)).toMatchObject({ type: 'progress', done: size, total: size });
    expect(readdirSync(dirname(convertedFolder(MODEL)))).toEqual([basename(convertedFolder(MODEL))]);

    hub.stop();
    events = [];
    expect(await pull(MODEL, options)).toBe(false);
    expect(events).toEqual([]);
  });

  test('two at once fetch once', async () => {
    const didWork = await Promise.all([pull(MODEL, options), pull(MODEL, options)]);
    expect(didWork.sort()).toEqual([false, true]);
    expect(hub.weightRanges).toHaveLength(1);
  });

  test('a cancelled pull is not taken for finished, and the next one resumes it', async () => {
    hub.fault = 'stall';
    const cancel = new AbortController();
    const onProgress = ({ type }: Progress): void => void (type === 'progress' && cancel.abort(new Error('enough')));
    await expect(pull(MODEL, { onProgress, signal: cancel.signal })).rejects.toThrow('enough');
    expect(isPulled(MODEL)).toBe(false);

    await pull(MODEL, options);
    expect(hub.weightRanges).toEqual([undefined, expect.stringMatching(/^bytes=[1-9]/)]);
    expect(isPulled(MODEL)).toBe(true);
  });

  test('the built-in weights must have the hash that we know, whatever the hub says', async () => {
    await expect(pull(BUILTIN_MODEL, options)).rejects.toMatchObject(failure('download-failed', /SHA-256/));
    expect(isPulled(BUILTIN_MODEL)).toBe(false);
  });

  test('the built-in model is asked for at its revision, and at main where a mirror lacks that', async () => {
    const paths = [];
    const mirror = await serving(({ url }, response) => {
      paths.push(url.split('/resolve/')[1]);
      response.writeHead(404).end();
    });
    vi.stubEnv('HF_ENDPOINT', mirror);
    await expect(pull(BUILTIN_MODEL, options)).rejects.toThrow('404');
    expect(paths).toEqual([expect.stringMatching(/^[0-9a-f]{40}\/config.json$/), 'main/config.json']);
  });

  test('a busy hub is waited for, a new name is followed, and the token goes to the hub alone', async () => {
    const tokens = { hub: new Set(), storage: new Set() };
    const storage = await serving(({ url, headers }, response) => {
      tokens.storage.add(headers.authorization);
      response.end(tinyModel()[basename(url)]);
    });
    const renamed = await serving(({ url, headers }, response) => {
      const isFirst = !tokens.hub.size;
      tokens.hub.add(headers.authorization);
      if (isFirst) response.writeHead(429, { ratelimit: '"resolvers";r=0;t=1' });
      else if (url.startsWith('/someone')) response.writeHead(307, { location: url.replace('someone', 'other') });
      else response.writeHead(302, { location: storage + url, 'x-linked-etag': sha256(tinyModel()[basename(url)]) });
      response.end();
    });
    vi.stubEnv('HF_ENDPOINT', renamed).stubEnv('HF_TOKEN', 'hf_x');
    expect(await pull(MODEL, options)).toBe(true);
    expect(tokens).toEqual({ hub: new Set(['Bearer hf_x']), storage: new Set([undefined]) });
    expect(events).toContainEqual({ type: 'notice', text: expect.stringContaining('is busy. Trying again in 1 s') });
  });

  test('other weights must have the hash that the hub publishes', async () => {
    hub.hash = 'f'.repeat(64);
    await expect(pull(MODEL, options)).rejects.toMatchObject(failure('download-failed', /does not match/));
  });

  test('another architecture is refused before its weights are fetched', async () => {
    hub.files['config.json'] = Buffer.from('{"model_type":"qwen2_vl"}');
    const refusal = failure('model-unavailable', /qwen2_vl.*\n.*Ollama or llama\.cpp/);
    await expect(pull(MODEL, options)).rejects.toMatchObject(refusal);
    expect(hub.requests.map(({ file }) => file)).toEqual(['config.json']);
  });

  test('a hub that is down, lacks the model or sends a login page is named', async () => {
    hub.files['config.json'] = Buffer.from('<html>Log in</html>');
    await expect(pull(MODEL, options)).rejects.toMatchObject(failure('download-failed', /127\.0\.0\.1.*not JSON/));
    delete hub.files['config.json'];
    await expect(pull(MODEL, options)).rejects.toMatchObject(failure('download-failed', /127\.0\.0\.1.*404/));
    hub.stop();
    await expect(pull(MODEL, options)).rejects.toMatchObject(failure('download-failed', /127\.0\.0\.1.*\n.*network/));
  });
});

describe("from the user's folder", () => {
  test('its files are left alone, and converted again when the weights change', async () => {
    const folder = ownFolder(tinyModel());
    await pull(folder, options);
    expect(isPulled(folder)).toBe(true);
    expect(readdirSync(folder).sort()).toEqual(Object.keys(tinyModel()).sort());
    expect(hub.requests).toEqual([]);

    writeFileSync(join(folder, 'model.safetensors'), tinyModel()['model.safetensors'].subarray(0, 50_000));
    await expect(pull(folder, options)).rejects.toMatchObject(failure('model-unavailable', /ends early/));
    expect(isPulled(folder)).toBe(false);
  });

  test('a missing file is named', async () => {
    const folder = ownFolder({ 'config.json': tinyModel()['config.json'] });
    await expect(pull(folder, options)).rejects.toMatchObject(failure('model-unavailable', /no tokenizer\.json/));
  });
});

describe('the engine', () => {
  beforeEach(() => rmSync(engineFolder(), { recursive: true }));

  test('needs npm', async () => {
    vi.stubEnv('PATH', root);
    await expect(pull(MODEL, options)).rejects.toMatchObject(failure('model-unavailable', /needs npm/));
  });

  test('leaves nothing behind when the registry fails', async () => {
    vi.stubEnv('npm_config_registry', hub.url);
    await expect(pull(MODEL, options)).rejects.toMatchObject(failure('download-failed', /npm.*E404/));
    expect(readdirSync(dirname(engineFolder()))).toEqual([]);
  });

  test.each([
    [{ platform: 'darwin-x64', kernel: '24.1.0' }, /Intel Mac.*\n.*Ollama/],
    [{ platform: 'darwin-arm64', kernel: '22.6.0' }, /macOS before 14/],
    [{ platform: 'linux-x64', hasGlibc: false }, /without glibc/],
  ])('does not run on %j', (machine, cause) => expect(() => checkPlatform('It', machine)).toThrow(cause));

  test('runs on macOS 14, and here', () => {
    expect(() => checkPlatform('It', { platform: 'darwin-arm64', kernel: '23.0.0' })).not.toThrow();
    expect(() => checkPlatform('It')).not.toThrow();
  });
});
