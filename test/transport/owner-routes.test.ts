import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import type { AgentFolder } from '../../src/agent/folder.ts';
import { ConversationsClient } from '../../src/transport/client/conversations.ts';
import { png } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { test } from '../support/world.ts';

test('conversations and pictures are served on the socket, and not on TCP even with the token', async ({ world }) => {
  world.model();
  world.agent();
  const tcp = await world.expose();
  const [picture, contextId] = [await png(), '../a b&c'];
  await world.send(['First.', '--context', contextId, '--image', world.file('a.png', picture)]);
  const { id } = await world.send(['Second.', '--context', contextId]);
  const own = async (path) => {
    expect((await tcp.fetch(path)).status).toBe(404);
    const [response] = await once(get({ socketPath: world.murPath('agents/eye/agent.sock'), path }), 'response');
    const body = await buffer(response);
    return path.startsWith('/pictures') && response.statusCode === 200 ? body : JSON.parse(String(body));
  };
  const second = { id, asked: [{ text: 'Second.' }], steps: [{ type: 'text', text: 'An answer.' }] };
  expect(await own('/conversations')).toMatchObject({ conversations: [{ contextId, turns: 2, title: 'First.' }] });
  expect(await own(`/turns?context=${encodeURIComponent(contextId)}&limit=1`)).toMatchObject({ turns: [second] });
  expect(await own(`/turns/${id}`)).toMatchObject(second);
  expect(await own('/questions?limit=1')).toMatchObject({ questions: [{ contextId, asked: second.asked }] });
  expect(await own(`/pictures/${sha256(picture)}`)).toEqual(picture);
  expect((await own(`/pictures/${sha256('')}`)).error.message).toContain('has been deleted');
  expect((await own('/turns/none')).error.code).toBe('unknown-conversation');
  expect((await own('/conversations?limit=many')).error.message).toContain('whole number');
});

test('an agent of another version is named, and is asked to change nothing', async ({ world }) => {
  world.model();
  world.agent();
  const methods: unknown[] = [];
  const older = createServer(({ method }, response) => response.end(String(methods.push(method))));
  const folder = { name: 'eye', daemonStem: world.murPath('agents/eye/agent') } as AgentFolder;
  await once(older.listen(`${folder.daemonStem}.sock`), 'listening');
  onTestFinished(() => void older.close());
  const client = new ConversationsClient(folder);
  await expect(client.forget('a')).rejects.toThrow(/earlier version of mur.\n.*mur agent restart eye/);
  expect(methods).toEqual(['GET']);

  await once(older.close(), 'close');
  await world.mur(['agent', 'start', 'eye']);
  expect(await client.questions(1)).toEqual([]);
});
