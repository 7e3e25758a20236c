import { expect } from 'vitest';
import { coloursAt, numbered, png, YELLOW } from '../support/draw.ts';
import { test } from '../support/world.ts';

const isOf =
  (name) =>
  ({ body }) =>
    body.messages[0].content.includes(`You are ${name}`);

async function pair(world) {
  world.model();
  world.agent();
  await world.mur(['agent', 'create', 'expert']);
  await world.mur(['agent', 'perm', 'allow-send', 'eye', 'expert']);
}

test('it sends a zoom by its id and a file by its path, and both sides hear of what could not go', async ({
  world,
}) => {
  await pair(world);
  const region = { x: 120, y: 70, width: 60, height: 40 };
  world.server.steps.push(
    { calls: [['view_image', { path: world.file('a.png', await png()), region }]] },
    ({ text }) => {
      const images = [/img_\w+/.exec(text)[0], world.file('b.png', byPath), world.file('../secret.png', byPath)];
      return { calls: [['ask_agent', { agent: 'expert', text: 'Which bird?', images }]] };
    },
    { text: 'A heron.' },
  );
  const byPath = await numbered(1);
  const turn = await world.send('Go.');

  const asked = world.server.requests.find(isOf('expert'));
  expect(await coloursAt(asked.pictures[0], [[0.1, 0.1]])).toEqual([YELLOW]);
  expect(asked.pictures.slice(1)).toEqual([byPath]);
  expect(asked.text).toContain('[image not shown: secret.png');
  expect(world.server.last.text).toMatch(
    /expert answers:\nA heron\.[\s\S]*\[image not shown: .*secret\.png\. expert did not get it/,
  );
  expect(turn.images.at(-1)).toMatchObject({ source: 'ask_agent', reason: 'not-permitted' });
});

test('an agent that is waiting for the answer, or is not allowed, is not asked', async ({ world }) => {
  await pair(world);
  await world.mur(['agent', 'perm', 'allow-send', 'expert', 'eye']);
  const ask = (agent) => ['ask_agent', { agent, text: 'Well?' }];
  world.server.steps.push({ calls: [ask('expert'), ask('stranger')] }, { calls: [ask('eye')] });
  await world.send('Go.');
  expect(world.server.requests.map(isOf('eye'))).toEqual([true, false, false, true]);
  expect(world.server.requests[2].text).toContain('eye is waiting for this very answer');
  expect(world.server.last.text).toContain('eye may ask only expert');

  await world.mur(['agent', 'perm', 'deny-send', 'eye', 'expert']);
  await world.mur(['agent', 'restart', 'eye']);
  await world.send('Go.');
  expect(JSON.stringify(world.server.last.body.tools)).not.toContain('ask_agent');
});

test('canceling a turn cancels the one that it is waiting for', async ({ world }) => {
  await pair(world);
  world.server.steps.push({ calls: [['ask_agent', { agent: 'expert', text: 'Well?' }]] });
  const gate = world.server.gate();
  const child = world.spawn(['agent', 'send', 'eye', 'Go.']);
  await gate.reached;
  child.kill('SIGINT');
  await expect
    .poll(async () => (await world.mur(['agent', 'logs', 'expert'])).stdout, { timeout: 30_000 })
    .toContain(' canceled');
});
