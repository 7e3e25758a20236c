// The menu of `mur setup` and of the first run, in a real terminal.
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { openTerminal } from '../support/terminal.ts';
import { serving, test } from '../support/world.ts';
import { listOf, modelServer, ollama, readsCode } from './servers.ts';

const defaultOf = async (world) => (await world.mur(['model', 'default'])).stdout.trim();

async function answer(terminal, words, typed) {
  await terminal.shows(words);
  if (typed) terminal.type(typed);
  terminal.press('Enter');
}

test('the menu asks again after a wrong number and after a model that does not see', async ({ world }) => {
  const { origin } = await ollama(world, { 'liar:1b': ['vision'], 'eyes:1b': ['vision', 'tools'] });
  world.server.otherwise = (seen) => (seen.body.model === 'eyes:1b' ? readsCode(seen) : { text: 'A number.' });
  const terminal = openTerminal(world, ['setup', '--url', origin]);
  await answer(terminal, /2\. eyes:1b +Ollama on this machine +sees, calls tools\n +3\. builtin.*\n.*\[1\]/, '9');
  await answer(terminal, 'Type a number from 1 to 3', '1');
  await answer(terminal, /liar:1b does not see.*\[2\]/s);
  await terminal.shows(/The default model is eyes:1b\.\nexit 0/);
});

test('Enter picks no model that may send pictures away', async ({ world }) => {
  const { origin } = await modelServer(world, { '/v1/models': listOf(['hosted']) });
  const terminal = openTerminal(world, ['setup', '--url', origin]);
  await answer(terminal, /may pass pictures on.*q for none\)$/ms);
  await terminal.shows(/still builtin\.\nexit 0/);
  expect(world.server.requests).toEqual([]);
});

test('an Ollama without a model that sees is offered one', async ({ world }) => {
  const { origin } = await ollama(world, {});
  world.server.otherwise = readsCode;
  const terminal = openTerminal(world, ['setup', '--url', origin]);
  await answer(terminal, /1\. qwen3\.5:[24]b .*downloads about \d\.\d GB.*Which one/s, '1');
  await terminal.shows('exit 0');
  expect(await defaultOf(world)).toMatch(/^qwen3\.5:[24]b$/);
});

test('the first look offers what is found, and then answers with it', async ({ world }) => {
  world.env.MUR_SETUP_URLS = (await ollama(world)).origin;
  world.server.steps.push(readsCode, readsCode, { text: 'Four colours.' });
  const picture = await png();
  const terminal = openTerminal(world, ['look', 'What?', world.file('a.png', picture)]);
  await terminal.shows('Which one?');
  expect(world.server.requests).toEqual([]);
  terminal.press('Enter');
  await terminal.shows(/Four colours\..*exit 0/s);
  expect([world.server.last.pictures, await defaultOf(world)]).toEqual([[picture], 'qwen3.5:4b']);
});

test('the first chat offers it too, and takes keys afterwards', async ({ world }) => {
  world.env.MUR_SETUP_URLS = (await ollama(world)).origin;
  world.server.steps.push(readsCode, readsCode, { text: 'Hello to you.' });
  const chat = openTerminal(world, ['chat']);
  await answer(chat, 'Which one?', '1');
  await chat.shows('assistant · qwen3.5:4b');
  await chat.enter('Hello.');
  await chat.shows('Hello to you.');
});

test.for([
  ['nothing is found', [], async () => 'none'],
  ['JSON is asked for', ['--json'], async (world) => (await ollama(world)).origin],
])('the first look asks nothing when %s', async ([, flags, urlsIn], { world }) => {
  // The download of the built-in model is refused at once, wherever it starts.
  const refusing = await serving((_, response) => response.writeHead(404).end());
  const variables = [
    `MUR_SETUP_URLS=${await urlsIn(world)}`,
    `HF_ENDPOINT=${refusing}`,
    `npm_config_registry=${refusing}`,
  ];
  const terminal = openTerminal(world, ['look', 'What?', world.file('a.png', await png()), ...flags], variables);
  await terminal.shows('exit 1');
  expect(terminal.screen()).toMatch(/download/i);
  expect(terminal.screen()).not.toContain('Which one?');
  expect([world.server.requests, existsSync(world.murPath('config.yaml'))]).toEqual([[], false]);
});
