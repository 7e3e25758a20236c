// What an agent keeps of a turn that fails or is killed, and asking it again.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { numbered } from '../support/draw.ts';
import { fates, serving, test } from '../support/world.ts';

const [a, b] = [await numbered(1), await numbered(2)];

test('kill -9 loses neither the text that was shown nor a turn that was waiting', async ({ world }) => {
  const stalling = await serving((_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${JSON.stringify({ choices: [{ delta: { content: 'A lighthouse' } }] })}\n\n`);
  });
  world.model('chat', { base_url: `${stalling}/v1`, capabilities: ['vision'], context_window: 50_000 });
  world.agent();
  await world.mur(['agent', 'start', 'eye']);
  const [{ pid }] = await world.agents();
  const message = (text, name, bytes) => ({
    messageId: name,
    contextId: 'talk',
    role: 'user',
    parts: [
      { kind: 'text', text },
      { kind: 'file', file: { name, bytes: bytes.toString('base64') } },
    ],
  });
  await world.streamUntil('lighthouse', 'message/stream', { message: message('First?', 'a.png', a) });
  await world.rpc('message/send', { message: message('Second?', 'b.png', b), configuration: { blocking: false } });
  await expect.poll(() => readdirSync(world.murPath('agents/eye/pictures')).join()).toMatch(/^\w{64},\w{64}$/);
  process.kill(pid, 'SIGKILL');
  await expect.poll(async () => (await world.agents())[0].pid).toBeUndefined();

  world.model();
  await world.send(['That last picture?', '--context', 'talk']);
  expect(world.server.last.text).toMatch(/First\?[\s\S]*A lighthouse[\s\S]*Second\?[\s\S]*That last picture\?/);
  expect(world.server.last.pictures).toEqual([a, b]);
  const { turns } = JSON.parse(
    (await world.mur(['agent', 'history', 'eye', 'talk', '--json', '--save', 'out'])).stdout,
  );
  expect(turns.map((turn) => [turn.error?.code, turn.partialText, fates(turn)])).toEqual([
    ['interrupted', 'A lighthouse', ['delivered']],
    ['interrupted', undefined, ['turn-failed']],
    [undefined, undefined, ['delivered']],
  ]);
  const saved = readdirSync(join(world.pics, 'out')).map((name) => readFileSync(join(world.pics, 'out', name)));
  expect(saved).toEqual([a, b]);
});

test('--retry asks the last question again, with its picture and its fields', async ({ world }) => {
  world.model();
  world.agent();
  world.server.otherwise = () => ({ status: 500, message: 'Down.' });
  const asked = ['How many?', '--context', 'talk', '--image', world.file('a.png', a), '--fields', 'count number'];
  await world.send(asked, { exit: 1 });
  world.server.otherwise = () => ({ text: '{"count":1}' });
  const again = await world.send(['--context', 'talk', '--retry']);
  expect([again.data, fates(again), world.server.last.pictures]).toEqual([{ count: 1 }, ['delivered'], [a]]);
  expect(again.messages[0].parts[0].text).toBe('How many?');

  const errorOf = async (...args) => (await world.mur(['agent', 'send', 'eye', ...args], { exit: 2 })).stderr;
  expect(await errorOf('--retry')).toContain('--context ID');
  expect(await errorOf('--retry', '--context', 'other')).toContain('no conversation "other"');
  expect(await errorOf()).toContain('There is no message');
});

test("an answer from a video's name is never shown", async ({ world }) => {
  world.model();
  world.agent();
  world.server.steps.push({ text: 'A collision.' });
  const turn = await world.send(['What happens in ~/clips/crash.mp4?', '--require-images'], { exit: 3 });
  expect([JSON.stringify(turn).includes('collision'), fates(turn)]).toEqual([false, ['not-permitted']]);
});
