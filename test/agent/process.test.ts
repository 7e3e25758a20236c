// An agent as a process, and on the wire.
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openLog } from '../../src/agent/log.ts';
import { fixture, png } from '../support/draw.ts';
import { fates, test } from '../support/world.ts';

const message = (text, more = {}) => ({ message: { messageId: 'm', parts: [{ text }], ...more } });

async function started(world, profile?) {
  world.model();
  world.agent(profile);
  await world.mur(['agent', 'start', 'eye']);
  return (await world.agents())[0].pid;
}

test('several commands at once start one process, on a socket for its owner alone', async ({ world }) => {
  world.model();
  world.agent();
  await Promise.all([1, 2, 3].map(() => world.send('Hello.')));
  expect((await world.mur(['agent', 'logs', 'eye'])).stdout.match(/started as/g)).toHaveLength(1);
  expect(statSync(world.murPath('agents/eye/agent.sock')).mode & 0o077).toBe(0);
  await world.mur(['agent', 'stop', 'eye']);
  expect(await world.agents()).toEqual([{ name: 'eye', status: 'stopped' }]);
});

test('a home too long for a socket path works', async ({ world }) => {
  world.env.MUR_HOME = join(world.home, 'long'.repeat(30));
  await started(world);
  expect((await world.send('Hello.')).text).toBe('An answer.');
});

test('after kill -9, finished turns are there, the broken one has failed, and the conversation goes on', async ({
  world,
}) => {
  const pid = await started(world);
  const bytes = await png();
  await world.send(['First.', '--context', 'talk', '--image', world.file('a.png', bytes)]);
  const gate = world.server.gate();
  const broken = world.mur(['agent', 'send', 'eye', 'Second.', '--context', 'talk'], { exit: 1 });
  await gate.reached;
  process.kill(pid, 'SIGKILL');
  expect((await broken).stderr).toContain('ended before it answered');

  await world.send(['Third.', '--context', 'talk']);
  expect(world.server.last.pictures).toEqual([bytes]);
  expect(world.server.last.text).toMatch(/Second\.\n\[Sent on.*\n\[That turn failed.*\nThird\./);
  const { tasks } = (await world.rpc('ListTasks', { contextId: 'talk' })).result;
  expect(tasks.map(({ metadata }) => metadata.error?.code)).toEqual([undefined, 'interrupted', undefined]);
});

test('restart lets a turn finish, and leaves the agent running when the new settings are wrong', async ({ world }) => {
  const pid = await started(world);
  const gate = world.server.gate();
  const turn = world.send('Think.');
  await gate.reached;
  const restart = world.mur(['agent', 'restart', 'eye']);
  await expect
    .poll(() => readFileSync(world.murPath('agents/eye/agent.log'), 'utf8'), { timeout: 60_000 })
    .toContain('ending once');
  gate.open();
  expect((await turn).text).toBe('At last.');
  await restart;

  const [running] = await world.agents();
  expect(running.pid).not.toBe(pid);
  world.agent({ model_ref: 'gone' });
  expect((await world.mur(['agent', 'restart', 'eye'], { exit: 1 })).stderr).toMatch(
    /profile\.yaml, line 1, model_ref.*"gone"/,
  );
  expect(await world.agents()).toEqual([running]);
});

test('an agent whose socket was deleted makes it again', async ({ world }) => {
  const pid = await started(world);
  rmSync(world.murPath('agents/eye/agent.sock'));
  expect((await world.send('Hello.')).text).toBe('An answer.');
  expect((await world.agents())[0].pid).toBe(pid);
});

test('a stop during a restart tells the restart and those who waited', async ({ world }) => {
  await started(world);
  const gate = world.server.gate();
  const turn = world.send('Think.', { exit: 1 });
  await gate.reached;
  const restart = world.mur(['agent', 'restart', 'eye'], { exit: 1 });
  await expect
    .poll(() => readFileSync(world.murPath('agents/eye/agent.log'), 'utf8'), { timeout: 60_000 })
    .toContain('ending once');
  const waiting = world.rpc('SendMessage', message('Next.'));
  await world.mur(['agent', 'stop', 'eye']);
  expect((await turn).state).toBe('canceled');
  expect((await waiting).error.message).toContain('eye was stopped');
  expect((await restart).stderr).toContain('eye was stopped');
});

test('run stays in the foreground, refuses a second process, and ends on SIGTERM', async ({ world }) => {
  world.model();
  world.agent();
  const child = world.spawn(['agent', 'run', 'eye']);
  await once(child.stderr, 'data');
  expect((await world.mur(['agent', 'run', 'eye'], { exit: 1 })).stderr).toContain('running already');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test("conversations run side by side, a conversation's turns in order, and a canceled turn lets go", async ({
  world,
}) => {
  await started(world, { limits: { max_queue: 1 } });
  const submit = async (text) =>
    (
      await world.rpc('SendMessage', {
        ...message(text, { contextId: 'talk' }),
        configuration: { returnImmediately: true },
      })
    ).result.task.id;
  const gate = world.server.gate();
  const first = await submit('First.');
  await gate.reached;
  const second = await submit('Second.');
  expect((await world.send(['Third.', '--context', 'talk'], { exit: 1 })).error.code).toBe('queue-full');
  await world.send('Elsewhere.');
  expect(world.server.requests.map(({ text }) => text.split('\n').at(-2))).toEqual(['First.', 'Elsewhere.']);

  expect((await world.rpc('CancelTask', { id: first })).result.status.state).toBe('TASK_STATE_CANCELED');
  await expect
    .poll(async () => (await world.rpc('GetTask', { id: second })).result.status.state, { timeout: 60_000 })
    .toBe('TASK_STATE_COMPLETED');
});

test('a turn ends at its limits on steps and time', async ({ world }) => {
  await started(world, { limits: { max_steps: 3 } });
  world.server.otherwise = () => ({ calls: [['list_dir', { path: '.' }]] });
  expect((await world.send('Go.', { exit: 1 })).error.code).toBe('max-steps');
  expect(world.server.requests).toHaveLength(3);
  world.agent({ limits: { turn_timeout_secs: 1 } });
  await world.mur(['agent', 'restart', 'eye']);
  world.server.gate();
  expect((await world.send('Go.', { exit: 1 })).error.code).toBe('timeout');
});

test('a HEIC that is still being decoded does not hold up another turn', async ({ world }) => {
  await started(world);
  const parts = [{ text: 'Slow.' }, { raw: fixture('slow.heic').toString('base64') }];
  const { task } = (
    await world.rpc('SendMessage', { ...message('', { parts }), configuration: { returnImmediately: true } })
  ).result;
  const isWorking = async () =>
    (await world.rpc('GetTask', { id: task.id })).result.status.state === 'TASK_STATE_WORKING';
  while (await isWorking()) await world.rpc('SendMessage', message('Quick.'));
  // A decoder on the agent's own thread would let only a turn or two through before it.
  expect(world.server.requests.findIndex(({ pictures }) => pictures.length)).toBeGreaterThan(10);
});

test('both versions of A2A send, stream and get, with receipts in the metadata and no bytes sent back', async ({
  world,
}) => {
  await started(world);
  const base64 = (await png()).toString('base64');
  const legacy = {
    message: {
      kind: 'message',
      role: 'user',
      messageId: 'm',
      parts: [{ kind: 'file', file: { name: 'a.png', bytes: base64 } }],
    },
  };
  const { result: task } = await world.rpc('message/send', legacy);
  expect(task).toMatchObject({
    kind: 'task',
    status: { state: 'completed' },
    artifacts: [{ parts: [{ text: 'An answer.' }] }],
  });
  expect(fates(task.metadata)).toEqual(['delivered']);
  expect(JSON.stringify(task)).not.toContain(base64);
  expect((await world.rpc('GetTask', { id: task.id })).result.metadata).toEqual(task.metadata);

  const kinds = (await world.rpc('message/stream', legacy)).map(({ result }) => result.kind);
  expect(kinds).toEqual([
    'task',
    'status-update',
    'status-update',
    'artifact-update',
    'artifact-update',
    'status-update',
  ]);
  const errors = [
    await world.rpc('tasks/get', { id: 'none' }),
    await world.rpc('SendMessage', message('Hi', { taskId: task.id })),
    await world.rpc('SendMessage', message(' ')),
  ];
  expect(errors.map(({ error }) => error.code)).toEqual([-32001, -32004, -32602]);
});

test('the log rotates', ({ world }) => {
  const path = join(world.home, 'a.log');
  writeFileSync(path, 'x'.repeat(5_000_000));
  const log = openLog(path, false);
  log('old');
  log('new\x1b[2J');
  expect([existsSync(`${path}.1`), readFileSync(path, 'utf8')]).toEqual([
    true,
    expect.stringMatching(/^\S+ new \[2J\n$/),
  ]);
});

test("status follows no link that an MCP server left in the agent's folder", async ({ world }) => {
  world.agent();
  world.file(world.murPath('agents/eye/mcp/cam/own'), Buffer.alloc(2_000_000));
  world.file('other', Buffer.alloc(5_000_000));
  symlinkSync(world.pics, world.murPath('agents/eye/mcp/cam/pics'));
  symlinkSync('loop', world.murPath('agents/eye/mcp/cam/loop'));
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toMatch(/disk use +2(\.0)? MB/);
});
