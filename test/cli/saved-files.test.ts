// Files as people really save them.
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { fates, test } from '../support/world.ts';

const WAYS = {
  'a byte order mark': (text) => `\ufeff${text}`,
  CR: (text) => text.replaceAll('\n', '\r'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'no last line break, and blank lines first': (text) => `\n\n${text.trimEnd()}`,
};

test.for(Object.keys(WAYS))('settings, a schema and a message are read and edited with %s', async (way, { world }) => {
  const saved = WAYS[way];
  const models = `models:\n  eyes:\n    provider: OpenAI\n    api: Chat\n    model: m\n    capabilities: [Chat, Vision]\n    base_url: ${world.server.origin}/v1\n`;
  world.file(world.murPath('models.yaml'), saved(models));
  world.file(world.murPath('config.yaml'), saved('models:\n  default: eyes\n'));
  world.file(world.murPath('agents/eye/profile.yaml'), saved('# mine\nlimits:\n  max_steps: 3\n'));
  world.file('schema.json', saved('{\n"type": "object",\n"required": ["a"]\n}\n'));
  world.file('a.png', await png());
  await world.mur(['agent', 'perm', 'allow-read', 'eye', world.pics]);
  world.server.steps.push({ text: '{"a":1}' });
  const turn = await world.send(['-', '--schema', 'schema.json'], {
    stdin: saved('{\n"parts": [{"text": "Read a.png"}]\n}\n'),
  });
  expect([turn.data, fates(turn)]).toEqual([{ a: 1 }, ['delivered']]);
});

test('empty settings are the defaults, and an empty schema or message is named', async ({ world }) => {
  for (const name of ['models.yaml', 'config.yaml', 'agents/eye/profile.yaml']) world.file(world.murPath(name), '');
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toMatch(/model +builtin/);
  world.file('schema.json', '');
  expect((await world.mur(['agent', 'send', 'eye', 'Hi.', '--schema', 'schema.json'], { exit: 2 })).stderr).toContain(
    'schema.json is not JSON',
  );
  expect((await world.mur(['agent', 'send', 'eye', '-'], { exit: 2 })).stderr).toContain('The message is empty');
});
