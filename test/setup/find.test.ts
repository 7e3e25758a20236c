// What setup finds, and where it looks.
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { recommendedModel, shortlist } from '../../src/manage/setup/recommend.ts';
import { findByName, nearestNames } from '../../src/models/discovery/catalog.ts';
import { listModels } from '../../src/models/discovery/list.ts';
import { providerSource, serverSources } from '../../src/models/discovery/sources.ts';
import { serving, test } from '../support/world.ts';
import { listOf, modelServer, ollama, vllm } from './servers.ts';

const urlsOf = (servers) => servers.flatMap((server) => ['--url', server.origin ?? server]);

async function found(world, ...servers) {
  const { stdout, stderr } = await world.mur(['setup', '--list', '--json', ...urlsOf(servers)]);
  const list = JSON.parse(stdout);
  expect(list.at(-1)).toMatchObject({ provider: 'embedded', local: true });
  return { list: list.slice(0, -1), stderr };
}

test('the usual ports are those of the four servers, unless others are named', () => {
  const urls = (named, env) => serverSources(named, env).map(({ baseUrl }) => baseUrl);
  expect(urls(undefined, {})).toEqual([11434, 1234, 8080, 8000].map((port) => `http://127.0.0.1:${port}/v1`));
  expect(urls(undefined, { MUR_SETUP_URLS: 'a:1, https://b/v1/' })).toEqual(['http://a:1/v1', 'https://b/v1']);
  expect(urls(undefined, { MUR_SETUP_URLS: 'none' })).toEqual([]);
  expect(urls(['c:2', 'http://c:2/v1'], { MUR_SETUP_URLS: 'a:1' })).toEqual(['http://c:2/v1']);
  expect(() => urls(['ftp://c'], {})).toThrow('"ftp://c" is not the address of a server');
});

test('a vendor is asked only when the environment has its key or an address for it', () => {
  const openai = { provider: 'openai', keyVariable: 'OPENAI_API_KEY' };
  expect(providerSource(openai, { OPENAI_API_KEY: ' ', ANTHROPIC_API_KEY: 'k' })).toBeUndefined();
  expect(providerSource(openai, { OPENAI_API_KEY: 'k' })).toEqual(openai);
  expect(providerSource(openai, { OPENAI_BASE_URL: 'http://a/v1' })).toMatchObject({ provider: 'local' });
});

test('each server is told by its answers, and those here that see come first', async ({ world }) => {
  const llamaCpp = (id, vision) =>
    modelServer(world, {
      '/v1/models': listOf([id], { owned_by: 'llamacpp' }),
      '/api/tags': { models: [{ name: id }] },
      '/props': { modalities: { vision } },
    });
  const routed = (id, input_modalities) => ({ id, owned_by: 'llamacpp', architecture: { input_modalities } });
  const servers = [
    await modelServer(world, { '/v1/models': listOf(['behind-a-gateway', 'text-embedding-3']) }),
    await vllm(world, 'house'),
    await ollama(world, { 'mine:1b': ['vision'], 'words:1b': ['completion'], 'far:1b': ['vision', 'cloud'] }),
    await llamaCpp('eyes.gguf', true),
    await llamaCpp('no-projector-VL.gguf', false),
    await modelServer(world, {
      '/v1/models': { data: [routed('routed', ['text', 'image']), routed('routed-words', ['text'])] },
      '/props': { role: 'router' },
    }),
    await modelServer(world, {
      '/v1/models': listOf(['studio', 'studio-words']),
      '/api/v1/models': {
        models: [
          { key: 'studio', type: 'llm', capabilities: { vision: true } },
          { key: 'studio-words', type: 'llm', capabilities: { vision: false } },
          { key: 'nomic', type: 'embedding' },
        ],
      },
    }),
    await modelServer(world, {
      '/v1/models': listOf(['old-studio']),
      '/api/v0/models': listOf(['old-studio'], { type: 'vlm' }),
    }),
  ];
  const at = (i) => ({ provider: 'local', baseUrl: `${servers[i].origin}/v1` });
  const atOllama = { provider: 'ollama', baseUrl: servers[2].origin };
  expect((await found(world, ...servers)).list).toEqual([
    { ...atOllama, model: 'mine:1b', local: true, vision: true },
    { ...at(3), model: 'eyes.gguf', local: true, vision: true },
    { ...at(5), model: 'routed', local: true, vision: true },
    { ...at(6), model: 'studio', local: true, vision: true },
    { ...at(7), model: 'old-studio', local: true, vision: true },
    { ...at(1), model: 'house', local: true },
    { ...atOllama, model: 'far:1b', local: false, vision: true },
    { ...at(0), model: 'behind-a-gateway', local: false },
  ]);
  expect(existsSync(world.murPath('models.yaml'))).toBe(false);
});

test('a named server that gives no list is left out with its reason, and odd names with none', async ({ world }) => {
  const { list, stderr } = await found(
    world,
    await serving(() => {}),
    await serving((_, response) => response.end('<!doctype html>')),
    await serving((_, response) => response.writeHead(401).end()),
    await vllm(world, 'good', 'two\nlines', '\x1b[2Jclears', 7),
  );
  expect(list.map(({ model }) => model)).toEqual(['good']);
  expect(stderr).toMatch(/within two seconds.*\n.*no list of models.*\n.*wants a key/);
});

test('a key goes to its own address alone, and a server with two names is listed once', async ({ world }) => {
  const gateway = await modelServer(world, { '/v1/models': listOf(['hosted']) });
  const local = await ollama(world);
  Object.assign(world.env, {
    OPENAI_API_KEY: 'key-for-openai',
    OPENAI_BASE_URL: `${gateway.origin}/v1`,
    OLLAMA_HOST: local.origin.replace('http://', ''),
    ANTHROPIC_BASE_URL: 'nonsense',
  });
  const { list, stderr } = await found(world, local);
  expect(list.map(({ provider, model, local }) => [provider, model, local])).toEqual([
    ['ollama', 'qwen3.5:4b', true],
    ['openai', 'hosted', false],
  ]);
  expect(stderr).toContain('ANTHROPIC_BASE_URL is not the address of a server');
  expect(gateway.heard[0].headers.authorization).toBe('Bearer key-for-openai');
  expect(JSON.stringify(local.heard)).not.toContain('key-for-openai');
});

test("a password in a variable's address is not shown", async ({ world }) => {
  const { origin } = await vllm(world, 'house');
  world.env.OPENAI_BASE_URL = `${origin.replace('//', '//me:hunter2@')}/v1`;
  expect((await found(world)).list).toEqual([{ provider: 'openai', model: 'house', local: true }]);
});

test("a vendor's list comes newest first, and marks what takes no pictures", async ({ world }) => {
  const ids = ['gpt-3.5-turbo', 'gpt-4o', 'whisper-1', 'gpt-image-1', 'o3-mini', 'gpt-4o-mini-tts', 'gpt-6.2-sol'];
  const gemini = (name, method = 'generateContent') => ({
    name: `models/${name}`,
    supportedGenerationMethods: [method],
  });
  const { origin } = await modelServer(world, {
    '/v1/models': { data: ids.map((id, created) => ({ id, created })) },
    '/v1beta/models': {
      models: [
        gemini('gemini-2.5-pro'),
        gemini('veo-3', 'predict'),
        gemini('gemini-3.8-flash'),
        gemini('gemini-3-tts'),
      ],
    },
  });
  const offered = async (api, baseUrl) => {
    const { value } = await listModels({ api, baseUrl, official: true }, {});
    return value.models.flatMap(({ model, vision }) => (vision === false ? [] : model));
  };
  expect(await offered('responses', `${origin}/v1`)).toEqual(['gpt-6.2-sol', 'gpt-4o']);
  expect(await offered('gemini', origin)).toEqual(['gemini-3.8-flash', 'gemini-2.5-pro']);
});

test("a menu has the newest of each of a vendor's families, and all that run here", () => {
  const names = ['opus-5-6', 'sonnet-5-6', 'opus-5-5', 'haiku-5-5', 'haiku-4-5-20251001'].map((it) => `claude-${it}`);
  const shown = (more) => shortlist(names.map((model) => ({ model, ...more }))).map(({ model }) => model);
  expect(shown({ provider: 'anthropic' })).toEqual(['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-5-5']);
  expect(shown({ provider: 'ollama', runner: 'Ollama' })).toEqual(names);
});

test('the recommended model fits the memory', () => {
  const picks = [8, 16].map((gibibytes) => recommendedModel(gibibytes * 2 ** 30).model);
  expect(picks).toEqual(['qwen3.5:2b', 'qwen3.5:4b']);
});

test('a name is found without its tag or date, and a misspelt one has a nearest', () => {
  const items = ['builtin', 'smolvlm:latest', 'claude-haiku-4-5-20251001'].map((model) => ({ model }));
  expect(['smolvlm', 'claude-haiku-4-5', 'smol'].map((name) => findByName(items, name))).toEqual([
    items[1],
    items[2],
    undefined,
  ]);
  expect(['smolvml', 'haiku'].map((name) => nearestNames(items, name)[0])).toEqual([items[1].model, items[2].model]);
});
