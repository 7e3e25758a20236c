// Models that cannot see: their describers, and the check that finds them out.
import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { fates, test } from '../support/world.ts';

const withDescriber = (world, entry = { capabilities: ['chat', 'tools'] }) =>
  world.model(
    'chat',
    { ...entry, vision: { describer: 'narrator' } },
    { narrator: world.entry('anthropic', { model: 'n' }) },
  );
const requestsTo = (world, model) => world.server.requests.filter(({ body }) => body.model === model);

test('a describer gets the picture and the question, once, and the model gets its words', async ({ world }) => {
  withDescriber(world);
  world.agent();
  world.server.otherwise = ({ body }) => ({ text: body.model === 'n' ? 'Four colours.' : 'Fine.' });
  const path = world.file('ferrari.png', await png());
  const turn = await world.send([`Which colours are in ${path}?`, '--context', 'talk', '--require-images']);
  expect(turn.images).toMatchObject([{ status: 'described', describedBy: 'narrator', source: 'view_image' }]);
  expect(turn.stderr).toContain('(described by narrator)');
  await world.send(['Again.', '--context', 'talk']);

  const [asked, ...more] = requestsTo(world, 'n');
  expect([asked.pictures, more]).toEqual([[await png()], []]);
  expect(asked.text).toContain('Which colours are in the picture?');
  expect(world.server.last.pictures).toEqual([]);
  expect(world.server.last.text).toContain('<description>\nFour colours.\n</description>');
});

test('a model that turns out blind uses its describer, and --save writes what that got', async ({ world }) => {
  withDescriber(world, {});
  world.server.steps.push({ status: 400, message: 'm is not a multimodal model' });
  const { stdout } = await world.mur(['look', 'What?', world.file('a.png', await png()), '--json', '--save', 'sent']);
  expect(fates(JSON.parse(stdout))).toEqual(['described']);
  expect(readdirSync(`${world.pics}/sent`)).toHaveLength(1);
});

test('a describer that fails costs only the picture', async ({ world }) => {
  withDescriber(world);
  world.agent();
  world.server.steps.push({ status: 404, message: 'No such model.' });
  const turn = await world.send(['What?', '--image', world.file('a.png', await png())]);
  expect(fates(turn)).toEqual(['model-cannot-see']);
  expect(world.server.last.text).toMatch(/\[image not shown.*describer "narrator" failed.*No such model/);
});

test('a describer that is not there is a mistake with its line', async ({ world }) => {
  world.model('chat', { vision: { describer: 'nobody' } });
  const { stderr } = await world.mur(['look', 'What?', 'a.png'], { exit: 1 });
  expect(stderr).toContain('line 1, models.eyes.vision.describer: there is no model "nobody"');
});

test.for([
  ['guesses', () => ({ text: '0000' }), { userTurn: 'blind', toolResult: 'blind' }, 'capabilities'],
  [
    'says it cannot see',
    () => ({ status: 400, message: 'not a multimodal model' }),
    { userTurn: 'blind', toolResult: 'blind' },
    'models.yaml',
  ],
  [
    'takes no tools',
    ({ body }) => (body.tools ? { status: 400, message: 'does not support tools' } : { text: '?' }),
    { userTurn: 'blind', toolResult: 'unavailable' },
    'describer',
  ],
  [
    'is not there',
    () => ({ status: 404, message: 'Gone.' }),
    { userTurn: 'unavailable', toolResult: 'unavailable' },
    'Gone.',
  ],
])('model check fails a model that %s', async ([, answer, verdicts, advice], { world }) => {
  world.model();
  world.server.otherwise = answer;
  const { stdout, stderr } = await world.mur(['model', 'check', 'eyes', '--json'], { exit: 1 });
  expect(JSON.parse(stdout)).toEqual(verdicts);
  expect(stderr).toContain(advice);
});
