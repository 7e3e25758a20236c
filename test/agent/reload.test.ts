// After a turn has failed on its model's address or key, the next reads both again.
import { expect } from 'vitest';
import { png } from '../support/draw.ts';
import { fates, serving, test } from '../support/world.ts';

const wrongAddress = async () => `${await serving((_, response) => response.writeHead(404).end('not found'))}/v1`;

test('a corrected address is used by the same process', async ({ world }) => {
  world.model('chat', { base_url: await wrongAddress() });
  world.agent();
  expect((await world.send('Hello.', { exit: 1 })).error.code).toBe('model-refused');
  const agents = await world.agents();
  world.model('chat');
  expect((await world.send('Hello.')).text).toBe('An answer.');
  expect(await world.agents()).toEqual(agents);
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toContain(`${world.server.origin}/v1`);
});

test('a corrected key is used, and what the server has said is kept', async ({ world }) => {
  world.model('chat', { secret: `file:${world.file('key', 'expired')}` });
  world.agent();
  world.server.steps.push({ status: 400, message: 'm does not support tools' }, { status: 401, message: 'No.' });
  await world.send('Hello.', { exit: 1 });
  world.file('key', 'renewed');
  await world.send('Hello.');
  expect(world.server.last.headers.authorization).toBe('Bearer renewed');
  expect(world.server.last.body.tools).toBeUndefined();
});

test('a key in a variable needs a restart, and the errors say so', async ({ world }) => {
  world.model();
  world.agent();
  world.server.steps.push({ status: 401, message: 'No.' });
  expect((await world.send('Hello.', { exit: 1 })).error.message).toMatch(/comes from THE_KEY.*restarts/);
  world.model('chat', { secret: 'env:OTHER_KEY' });
  expect((await world.send('Hello.', { exit: 1 })).error.message).toMatch(/export OTHER_KEY.*mur agent restart eye/);
  world.model();
  await world.send('Hello.');
});

test('an agent that works keeps its entry, and one that fails does not move to a new default', async ({ world }) => {
  world.model();
  world.agent();
  await world.send('Hello.');
  world.model('chat', { model: 'edited' }, { other: world.entry('chat', { model: 'other' }) });
  await world.mur(['model', 'default', 'other']);
  world.server.steps.push({ status: 404, message: 'No such model.' });
  await world.send('Hello.', { exit: 1 });
  await world.send('Hello.');
  expect(world.server.requests.map(({ body }) => body.model)).toEqual(['m', 'm', 'edited']);
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toMatch(/in use +eyes, until: mur agent restart eye/);
});

test("a describer's corrected address is used too", async ({ world }) => {
  const blind = { capabilities: ['chat'], vision: { describer: 'other' } };
  world.model('chat', blind, { other: world.entry('chat', { base_url: await wrongAddress() }) });
  world.agent();
  const question = ['What?', '--image', world.file('a.png', await png())];
  expect(fates(await world.send(question))).toEqual(['model-cannot-see']);
  world.model('chat', blind, { other: world.entry('chat') });
  expect(fates(await world.send(question))).toEqual(['described']);
});
