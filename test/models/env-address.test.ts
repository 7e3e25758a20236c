// An entry without base_url follows its provider's variable.
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { afterEach, expect, vi } from 'vitest';
import { addressOf, addressText } from '../../src/models/capabilities/providers.ts';
import { addressFromEnv } from '../../src/models/config/env-address.ts';
import { png } from '../support/draw.ts';
import { test } from '../support/world.ts';

afterEach(() => vi.unstubAllEnvs());

test.for([
  ['box', 'http://box:11434'],
  ['box:1234', 'http://box:1234'],
  [':1234', 'http://127.0.0.1:1234'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['[::]:1234', 'http://[::1]:1234'],
  ['::1', 'http://[::1]:11434'],
  ['[fd00::2]', 'http://[fd00::2]:11434'],
  [' "10.0.0.2" ', 'http://10.0.0.2:11434'],
  ['http://box', 'http://box'],
  ['https://box/ollama/', 'https://box/ollama'],
  ['box/ollama', 'http://box:11434/ollama'],
  ['  ', undefined],
])('OLLAMA_HOST=%j means %s', ([OLLAMA_HOST, baseUrl]) => {
  expect(addressFromEnv('ollama', { OLLAMA_HOST })?.baseUrl).toBe(baseUrl);
});

test.for(['', ' ', ' https://gate.example/a/b/ ', 'http://box:8080'])('%j is read as the SDKs read it', (value) => {
  vi.stubEnv('OPENAI_BASE_URL', value).stubEnv('ANTHROPIC_BASE_URL', value);
  const [openAi, anthropic] = [new OpenAI({ apiKey: 'k' }), new Anthropic({ apiKey: 'k' })];
  expect(`${addressOf({ provider: 'openai' }).baseUrl}/models`).toBe(openAi.buildURL('/models', null));
  expect(`${addressOf({ provider: 'anthropic' }).baseUrl}/v1/models`).toBe(anthropic.buildURL('/v1/models', null));
});

test("Responses is the default only at OpenAI's own address, and a password is never shown", () => {
  vi.stubEnv('OPENAI_BASE_URL', 'https://api.openai.com/v1');
  expect(addressOf({ provider: 'openai' })).toMatchObject({ api: 'responses', official: true });
  vi.stubEnv('OPENAI_BASE_URL', 'https://me:hunter2@gate.example/v1');
  const address = addressOf({ provider: 'openai' });
  expect(address).toMatchObject({ api: 'chat', official: false });
  expect(addressText(address)).toBe('https://gate.example/v1, from OPENAI_BASE_URL');
  expect(addressOf({ provider: 'openai', base_url: 'http://box/v1' }).baseUrl).toBe('http://box/v1');
});

test.for([
  ['anthropic', 'ANTHROPIC_BASE_URL', ''],
  ['chat', 'OPENAI_BASE_URL', '/v1'],
  ['ollama', 'OLLAMA_HOST', ''],
])('look and model show name the address of %s in %s', async ([api, variable, path], { world }) => {
  world.model(api, { base_url: undefined, api: undefined });
  world.env[variable] = world.server.origin + path;
  const address = `${world.server.origin}${path}, from ${variable}`;
  const { stderr } = await world.mur(['look', 'What?', world.file('a.png', await png())]);
  expect(stderr).toContain(`The model "eyes" is at ${address}.`);
  expect(world.server.requests).toHaveLength(1);
  expect((await world.mur(['model', 'show', 'eyes'])).stdout).toContain(`# address: ${address}\n`);
});

test("a variable that holds no address stops the question, and does not mean the vendor's server", async ({
  world,
}) => {
  world.model('chat', { base_url: undefined });
  world.env.OPENAI_BASE_URL = 'localhost:8080/v1';
  const { stderr } = await world.mur(['look', 'What?', world.file('a.png', await png()), '--dry-run'], { exit: 1 });
  expect(stderr).toContain('OPENAI_BASE_URL is not the address of a server.');
  expect((await world.mur(['model', 'show', 'eyes'])).stdout).toContain('# address: OPENAI_BASE_URL is not');
});

test("status names the running agent's address, not that of the shell that asks", async ({ world }) => {
  world.model('ollama', { base_url: undefined });
  world.agent();
  const first = `${world.server.origin}, from OLLAMA_HOST`;
  const second = `${world.server.origin}/other, from OLLAMA_HOST`;
  world.env.OLLAMA_HOST = world.server.origin;
  expect((await world.mur(['agent', 'start', 'eye'])).stderr).toContain(first);
  world.env.OLLAMA_HOST += '/other';
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toContain(first);
  expect((await world.mur(['agent', 'restart', 'eye'])).stderr).toContain(second);
  await world.mur(['agent', 'stop', 'eye']);
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toContain(second);
});
