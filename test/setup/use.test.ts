// Picking a model with flags: the pull, the proof of sight, and what is written.
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { test } from '../support/world.ts';
import { listOf, modelServer, ollama, readsCode, vllm } from './servers.ts';

const settings = (world) => ({
  models: parse(readFileSync(world.murPath('models.yaml'), 'utf8')).models,
  default: parse(readFileSync(world.murPath('config.yaml'), 'utf8')).models.default,
});
const isUntouched = (world) => !['models.yaml', 'config.yaml'].some((name) => existsSync(world.murPath(name)));
const setup = (world, { origin }, flags, exit = 0) => world.mur(['setup', '--url', origin, ...flags], { exit });

test('--use adds a model that reads the code, once, beside an entry of the same name', async ({ world }) => {
  const server = await vllm(world, 'acme/eyes');
  world.model();
  world.server.otherwise = readsCode;
  const first = await setup(world, server, ['--use', 'acme/eyes']);
  expect(first.stdout).toBe('Added eyes-2.\nThe default model is eyes-2.\n');
  expect(first.stderr).toMatch(/✓ acme\/eyes sees\. It read \d{4}\./);
  await world.mur(['setup', '--use', 'builtin']);
  expect(settings(world).default).toBe('builtin');
  expect((await setup(world, server, ['--use', 'acme/eyes'])).stdout).toBe('The default model is eyes-2.\n');
  expect(settings(world).models).toEqual({
    eyes: world.entry('chat'),
    'eyes-2': { provider: 'local', model: 'acme/eyes', base_url: `${server.origin}/v1` },
  });
});

test.for([
  ['guesses', 'liar:1b', { text: 'A number.' }, /liar:1b does not see\. For \d{4} it said "A number\."/],
  ['fails', 'liar:1b', { status: 400, message: 'Out of order.' }, /liar:1b .*Out of order/],
  ['has no vision', 'words:1b', {}, /words:1b has no vision/],
  ['is misspelt', 'lair:1b', {}, /The nearest: liar:1b/],
])('--use of a model that %s changes nothing', async ([, model, step, words], { world }) => {
  const server = await ollama(world, { 'liar:1b': ['vision'], 'words:1b': ['completion'] });
  world.server.otherwise = () => step;
  expect((await setup(world, server, ['--use', model], 1)).stderr).toMatch(words);
  expect(isUntouched(world)).toBe(true);
});

const isInResult = ({ body }) =>
  body.messages
    .at(-1)
    .content.some(({ type, content }) => type === 'tool_result' && content.some(({ source }) => source));

test.for([
  ['relay', isInResult],
  ['text', ({ body }) => Boolean(body.tools)],
])("a model that misses a tool's picture gets tool_images: %s", async ([mend, misses], { world }) => {
  const { origin } = await modelServer(world, { '/v1/models': listOf(['claude']) });
  Object.assign(world.env, { ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: 'the-key' });
  world.server.otherwise = (seen) => (misses(seen) ? { text: 'Nothing.' } : readsCode(seen));
  const { stderr } = await world.mur(['setup', '--use', 'claude']);
  expect(stderr).toContain('may pass pictures on');
  const entry = { provider: 'anthropic', model: 'claude', base_url: origin, vision: { tool_images: mend } };
  expect(settings(world)).toEqual({ models: { claude: entry }, default: 'claude' });
  await world.mur(['model', 'check', 'claude']);
});

const layer = (completed) => ({ status: 'pulling', digest: 'sha256:a', total: 2e9, completed });

test('--pull shows its progress, and then picks the model', async ({ world }) => {
  const server = await ollama(world, {}, [layer(), layer(1e9), layer(2e9), { status: 'success' }]);
  world.server.otherwise = readsCode;
  const { stderr } = await setup(world, server, ['--pull', 'eyes']);
  expect(stderr).toContain('Pulling eyes: 1.0 GB of 2.0 GB');
  const entry = { provider: 'ollama', model: 'eyes:latest', base_url: server.origin };
  expect(settings(world)).toEqual({ models: { eyes: entry }, default: 'eyes' });
});

test.for([
  [[layer(1e9), { error: 'no space left on device' }], /no space left on device\nFree some disk space/],
  [[{ error: 'pull model manifest: file does not exist' }], /Check the name/],
  [[layer(1e9)], /broke off/],
])('a pull that fails says why: %#', async ([lines, words], { world }) => {
  expect((await setup(world, await ollama(world, {}, lines), ['--pull', 'eyes'], 1)).stderr).toMatch(words);
  expect(isUntouched(world)).toBe(true);
});

test('a script gets a list and the next command, whatever it types', async ({ world }) => {
  const server = await ollama(world, { 'words:1b': ['completion'] });
  const { stdout, stderr } = await world.mur(['setup', '--url', server.origin], { stdin: '1\n' });
  expect(stdout).toMatch(/^builtin .*\n$/);
  expect(stderr).toMatch(/without vision: words:1b\.\n.*--pull qwen3\.5:[24]b\n$/);
  expect(server.heard.map(({ path }) => path)).not.toContain('/api/pull');
  expect((await world.mur(['setup'])).stderr).toMatch(/^.*install Ollama.*\n.*ANTHROPIC_API_KEY.*\n$/);
  expect((await world.mur(['setup', '--pull', 'eyes'], { exit: 1 })).stderr).toContain('needs Ollama');
  expect(isUntouched(world)).toBe(true);
});
