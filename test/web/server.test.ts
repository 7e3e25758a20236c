// The page's server without a browser: its guard, and the routes that scripts may have come to use.
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { png } from '../support/draw.ts';
import { sha256 } from '../support/stand-in.ts';
import { test } from '../support/world.ts';
import { serve } from './harness.ts';

async function urlOf(world) {
  world.model();
  const { server, url } = await serve(world);
  onTestFinished(() => void server.kill());
  return url;
}

test('it answers only with its token, under its own name, to its own origin', async ({ world }) => {
  const url = await urlOf(world);
  const status = async (address, headers = {}) =>
    (await once(get(address, { headers, agent: false }), 'response'))[0].resume().statusCode;
  const upgrade = (address, headers = {}) =>
    once(new WebSocket(address, { headers }), 'open').then(() => 'open', String);
  const [api, live] = ['agents', 'live'].map((route) => url.replace('/?', `/api/${route}?`));
  const addresses = [url, api, `${api}0`, api.replace(/\?.*/, ''), url.replace(/\?.*/, '')];
  expect(await Promise.all(addresses.map((it) => status(it)))).toEqual([200, 200, 401, 401, 401]);
  expect([await upgrade(live), await upgrade(`${live}0`)]).toEqual(['open', expect.stringContaining('401')]);
  for (const headers of [
    { host: 'other.test' },
    { origin: 'http://other.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect([await status(api, headers), await upgrade(live, headers)]).toEqual([403, expect.stringContaining('403')]);
  }
});

test('the routes of the first release go on working', async ({ world }) => {
  const url = await urlOf(world);
  const call = (path, body?, query = '') =>
    fetch(`${url.replace('/?', `/api/agents${path}?`)}${query}`, { method: body && 'POST', body });
  expect(await (await call('', '{"name":"eye"}')).json()).toMatchObject({ agents: [{ name: 'eye', model: 'eyes' }] });
  const [form, picture] = [new FormData(), await png()];
  form.set('context', 'c');
  form.set('text', 'Look.');
  form.append('file', new File([picture], 'a.png'));
  const { id, asked } = await (await call('/eye/turns', form)).json();
  expect(asked).toMatchObject([{ text: 'Look.' }, { filename: 'a.png' }]);
  expect(await (await call(`/eye/turns/${id}/events`)).text()).toMatch(/data: \{"type":"end".*An answer\./);
  expect(await (await call(`/eye/turns/${id}/cancel`, '{}')).json()).toEqual({});
  expect(await (await call('/eye/conversations')).json()).toMatchObject([{ contextId: 'c', title: 'Look.' }]);
  expect(await (await call('/eye/turns', undefined, '&context=c')).json()).toMatchObject([{ id }]);
  for (const kind of ['sent', 'originals']) {
    expect(Buffer.from(await (await call(`/eye/${kind}/${sha256(picture)}`)).arrayBuffer())).toEqual(picture);
  }
});
