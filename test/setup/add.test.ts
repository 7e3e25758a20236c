// What `mur model add` learns from the server.
import { expect } from 'vitest';
import { parse } from 'yaml';
import { serving, test } from '../support/world.ts';
import { listOf, modelServer, ollama, vllm } from './servers.ts';

const add = (world, args, exit = 0) => world.mur(['model', 'add', 'mine', ...args], { exit });
const entry = async (world) => parse((await world.mur(['model', 'show', 'mine'])).stdout);

test("without --model it lists the server's models, and adds nothing", async ({ world }) => {
  const { origin } = await ollama(world, { 'eyes:1b': ['vision'], 'words:1b': ['completion'] });
  const { stdout } = await add(world, ['--provider', 'ollama', '--base-url', origin], 2);
  expect(stdout).toBe('eyes:1b   sees\nwords:1b  no vision\n');
  await world.mur(['model', 'show', 'mine'], { exit: 1 });
  expect((await add(world, ['--model', 'm'], 2)).stderr).toContain('--provider is missing');
});

test('the commands that it gives mend a misspelt name and a missing /v1', async ({ world }) => {
  const { origin } = await vllm(world, 'acme/other', 'acme/house-model');
  const { stderr } = await add(world, ['--provider', 'local', '--base-url', origin, '--model', 'acme/house-modle']);
  const commands = stderr.match(/(?<=: mur model add mine ).*/g);
  expect(commands).toEqual([`--base-url ${origin}/v1`, '--model acme/house-model']);
  await add(world, commands[0].split(' '));
  expect((await add(world, commands[1].split(' '))).stderr).toBe('To prove that it sees: mur model check mine\n');
  expect(await entry(world)).toEqual({ provider: 'local', model: 'acme/house-model', base_url: `${origin}/v1` });
});

test('an address with a path of its own is left alone', async ({ world }) => {
  const { origin } = await modelServer(world, { '/paas/v4/models': listOf(['m']) });
  const { stderr } = await add(world, ['--provider', 'local', '--base-url', `${origin}/paas/v4`, '--model', 'm']);
  expect(stderr).not.toMatch(/v1|no model|not checked/);
});

test('a server that is down, and a model without vision, are added with a warning', async ({ world }) => {
  const down = await serving((request) => request.socket.destroy());
  const { stderr } = await add(world, ['--provider', 'ollama', '--base-url', down, '--model', 'words']);
  expect(stderr).toContain(`The name was not checked with ${down}`);
  const { origin } = await ollama(world, { 'words:latest': ['completion'] });
  expect((await add(world, ['--base-url', origin])).stderr).toContain('words has no vision');
});

test("another provider gets neither the entry's key nor its headers", async ({ world }) => {
  world.model('chat', {}, { mine: world.entry('anthropic', { headers: { 'x-token': 'env:THE_KEY' } }) });
  const server = await vllm(world, 'm');
  const base_url = `${server.origin}/v1`;
  await add(world, ['--provider', 'local', '--base-url', base_url], 2);
  await add(world, ['--provider', 'local', '--base-url', base_url, '--model', 'm']);
  expect(JSON.stringify(server.heard)).not.toContain(world.env.THE_KEY);
  expect(await entry(world)).toEqual({ provider: 'local', model: 'm', base_url });
});
