// An exposed agent, through the official client and from careless callers.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import { expect } from 'vitest';
import { numbered, png } from '../support/draw.ts';
import { fates, serving, test } from '../support/world.ts';

async function officialClient(world, profile?) {
  world.model();
  world.agent(profile);
  const { url, fetch: fetchImpl } = await world.expose();
  return new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(url);
}
const request = (parts, more = {}, configuration?) =>
  SendMessageRequest.fromJSON({
    message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts, ...more },
    configuration,
  });

test('the official client sends, streams, gets, lists and cancels', async ({ world }) => {
  const client = await officialClient(world);
  expect((await client.getAgentCard()).defaultInputModes).toContain('image/heic');
  const parts = [{ text: 'What?' }, { raw: (await png()).toString('base64'), mediaType: 'image/png' }];
  const task = await client.sendMessage(request(parts));
  expect([fates(task.metadata), world.server.last.pictures]).toEqual([['delivered'], [await png()]]);
  expect(task.metadata.usage).toEqual({ inputTokens: 10, outputTokens: 5 });
  expect((await client.getTask({ id: task.id })).artifacts[0].parts[0].content.value).toBe('An answer.');

  const kinds = [];
  for await (const { payload } of client.sendMessageStream(request(parts, { contextId: task.contextId })))
    kinds.push(payload.$case);
  expect([kinds[0], kinds.includes('artifactUpdate'), kinds.at(-1)]).toEqual(['task', true, 'statusUpdate']);

  const gate = world.server.gate();
  const { id } = await client.sendMessage(request([{ text: 'Think.' }], {}, { returnImmediately: true }));
  await gate.reached;
  expect((await client.cancelTask({ id })).status.state).toBe(TaskState.TASK_STATE_CANCELED);
  const list = (more) => client.listTasks({ contextId: task.contextId, status: 0, pageToken: '', ...more });
  expect(await list()).toMatchObject({ totalSize: 2, tasks: [{ artifacts: [] }, { artifacts: [] }] });
  expect((await list({ includeArtifacts: true })).tasks.map(({ artifacts }) => artifacts.length)).toEqual([1, 1]);
});

test('a caller over TCP chooses no folder, and reads no file that the agent may not', async ({ world }) => {
  const client = await officialClient(world);
  const [granted, deeper, secret] = await Promise.all([1, 2, 3].map(numbered));
  world.file('a.png', granted);
  world.file('deeper/a.png', deeper);
  const parts = [{ text: 'What is in ./a.png?' }, { url: `file://${world.file('../secret.png', secret)}` }];
  const task = await client.sendMessage(request(parts, { metadata: { cwd: `${world.pics}/deeper` } }));
  expect([fates(task.metadata), world.server.last.pictures]).toEqual([['not-permitted', 'delivered'], [granted]]);
});

test('all but the card needs the token, which stays until it is renewed', async ({ world }) => {
  world.model();
  world.agent();
  const { url, token, fetch: withToken } = await world.expose();
  const status = async (path, authorization) =>
    (await fetch(url + path, { method: 'POST', headers: { authorization }, body: '{}' })).status;
  for (const path of ['', 'webhook', 'status']) {
    for (const wrong of ['', 'Bearer ', `Bearer ${token}x`, token]) expect(await status(path, wrong)).toBe(401);
  }
  expect((await withToken('/status')).status).toBe(404);
  expect(await (await fetch(`${url}.well-known/agent-card.json`)).json()).toMatchObject({
    url,
    security: [{ token: [] }],
  });

  const expose = (...flags) => world.mur(['agent', 'expose', 'eye', ...flags]);
  expect((await expose()).stdout).toContain(token);
  expect((await expose('--new-token')).stdout).not.toContain(token);
  await world.mur(['agent', 'restart', 'eye']);
  expect(await status('', `Bearer ${token}`)).toBe(401);
  expect((await expose('--host', '0.0.0.0')).stderr).toContain('unencrypted');
  await expose('--off');
  await world.mur(['agent', 'restart', 'eye']);
  await expect(fetch(url)).rejects.toThrow();
});

test('when a restart cannot start the new process, the old one goes on at its old port', async ({ world }) => {
  world.model();
  world.agent();
  const { url, fetch: withToken } = await world.expose();
  const taken = new URL(await serving((_, response) => response.end())).port;
  await world.mur(['agent', 'expose', 'eye', '--port', taken]);
  const { stderr } = await world.mur(['agent', 'restart', 'eye'], { exit: 1 });
  expect(stderr).toMatch(/the port is in use[\s\S]*eye goes on with its earlier settings/);
  expect((await withToken(`${url}webhook?text=Who`, { method: 'POST', body: await png() })).status).toBe(200);

  await world.mur(['agent', 'expose', 'eye', '--off']);
  await world.mur(['agent', 'restart', 'eye']);
  await expect(fetch(url)).rejects.toThrow();
});

test('a port that is in use is named, with the remedy', async ({ world }) => {
  world.model();
  world.agent();
  await world.mur(['agent', 'expose', 'eye', '--port', new URL(await serving(() => {})).port]);
  expect((await world.mur(['agent', 'start', 'eye'], { exit: 1 })).stderr).toMatch(/the port is in use\.\n.*--port P/);
});

test('stalled and oversized uploads are refused, and hold up no other', async ({ world }) => {
  world.model();
  world.agent();
  const { port, token, fetch: withToken } = await world.expose();
  const upload = async (length) => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.write(
      `POST /webhook HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${token}\r\nContent-Length: ${length}\r\n\r\nsome`,
    );
    return readText(socket);
  };
  let ended = 0;
  const stalled = Array.from({ length: 4 }, () => upload(1_000_000).finally(() => ended++));
  expect(await upload(70_000_000)).toMatch(/^HTTP\/1.1 413[\s\S]*64 MiB/);
  const body = Buffer.concat([await png(), Buffer.alloc(100_000)]);
  expect([(await withToken('/webhook', { method: 'POST', body })).status, ended]).toEqual([200, 0]);
  for (const answer of await Promise.all(stalled)) expect(answer).toMatch(/^HTTP\/1.1 408[\s\S]*stalled for 10 s/);
});

test('what is no request gets the right error, and a picture is pointed to the webhook', async ({ world }) => {
  world.model();
  world.agent();
  const { fetch: withToken } = await world.expose();
  const errorFor = async (body, type) =>
    (await (await withToken('/', { method: 'POST', headers: { 'content-type': type }, body })).json()).error;
  expect(await errorFor(await png(), 'image/png')).toMatchObject({
    code: -32005,
    message: expect.stringContaining('/webhook'),
  });
  const codes = { '{': -32700, '{"jsonrpc":"1.0","method":"message/send"}': -32600, '{"jsonrpc":"2.0"}': -32600 };
  for (const [body, code] of Object.entries(codes)) expect((await errorFor(body, 'application/json')).code).toBe(code);
});

test('a refusal has the id of its request, if that is one, and the code that A2A gives it', async ({ world }) => {
  world.model();
  world.agent();
  const { fetch: withToken } = await world.expose();
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hello.' }] };
  const pushNotificationConfig = { url: world.server.origin };
  for (const [call, id, code] of [
    [{ jsonrpc: '1.0', method: 'GetTask' }, 7, -32600],
    [{}, 7, -32600],
    [{ id: { a: 1 }, method: 'SendMessage', params: {} }, null, -32600],
    [{ method: 'tasks/get', params: { id: 'a', historyLength: -1 } }, 7, -32602],
    [{ method: 'ListTasks', params: { historyLength: -1 } }, 7, -32602],
    [{ method: 'SendMessage', params: { message, configuration: { historyLength: -1 } } }, 7, -32602],
    [{ method: 'tasks/pushNotificationConfig/set', params: { taskId: 'a', pushNotificationConfig } }, 7, -32003],
  ]) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 7, ...call });
    expect(await (await withToken('/', { method: 'POST', body })).json(), body).toMatchObject({ id, error: { code } });
  }
  expect(world.server.requests).toEqual([]);
});

test('a canceled turn does not blame the URL that it never fetched', async ({ world }) => {
  const camera = await serving(() => {});
  const client = await officialClient(world, {
    entitlements: { network: { outbound: { allow_hosts: ['127.0.0.1'] } } },
  });
  const { id } = await client.sendMessage(request([{ url: camera }], {}, { returnImmediately: true }));
  expect(fates((await client.cancelTask({ id })).metadata)).toEqual(['turn-failed']);
});

test('what arrives during a restart waits for the new process, while the running turn can be followed', async ({
  world,
}) => {
  world.model();
  world.agent();
  const exposed = await world.expose();
  const post = (body) => exposed.fetch('/webhook?text=Who', { method: 'POST', body }).then(({ status }) => status);
  const gate = world.server.gate();
  const slow = { message: { messageId: 'm', parts: [{ text: 'Slow.' }] }, configuration: { returnImmediately: true } };
  const { id } = (await world.rpc('SendMessage', slow)).result.task;
  await gate.reached;
  world.model('chat', { model: 'newer', secret: 'env:NEW_KEY' });
  world.env.NEW_KEY = 'known to the restart alone';
  const log = () => readFileSync(world.murPath('agents/eye/agent.log'), 'utf8');
  const restart = world.mur(['agent', 'restart', 'eye']);
  await expect.poll(log, { timeout: 60_000 }).toContain('ending once');

  const small = await png();
  const posts = [post(Buffer.concat([small, Buffer.alloc(3_000_000)]))];
  const sent = world.rpc('SendMessage', { message: { messageId: 'n', parts: [{ text: 'Next.' }] } });
  const stranger = fetch(new URL('/webhook', exposed.url), { method: 'POST', body: small });
  expect((await world.rpc('GetTask', { id })).result.status.state).toBe('TASK_STATE_WORKING');
  expect(world.server.requests).toHaveLength(1);
  const steadily = setInterval(() => posts.length < 60 && posts.push(post(small)), 100);
  expect((await world.rpc('CancelTask', { id })).result.status.state).toBe('TASK_STATE_CANCELED');
  await restart.finally(() => clearInterval(steadily));

  expect(new Set(await Promise.all(posts))).toEqual(new Set([200]));
  expect((await sent).result.task.status.state).toBe('TASK_STATE_COMPLETED');
  expect((await stranger).status).toBe(401);
  expect(new Set(world.server.requests.slice(1).map(({ body }) => body.model))).toEqual(new Set(['newer']));
});

test('a restart answers the running turn, and ends the connection that its caller would keep', async ({ world }) => {
  world.model();
  world.agent();
  const { fetch: withToken } = await world.expose();
  const gate = world.server.gate();
  const answer = withToken('/webhook', { method: 'POST', body: '{"text":"Think."}' });
  await gate.reached;
  const restart = world.mur(['agent', 'restart', 'eye']);
  const log = () => readFileSync(world.murPath('agents/eye/agent.log'), 'utf8');
  await expect.poll(log).toContain('ending once');
  gate.open();
  const { status, headers } = await answer;
  await restart;
  expect([status, headers.get('connection')]).toEqual([200, 'close']);
});
