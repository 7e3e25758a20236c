// The HTTP client, and the way that a request takes. Names under .test lead nowhere but through the test's proxy.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer, get as secureGet } from 'node:https';
import { connect, Socket } from 'node:net';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, vi } from 'vitest';
import { Downloads } from '../../src/access/download.ts';
import { fetchOnce } from '../../src/base/fetch.ts';
import { proxyFor, throughProxy } from '../../src/base/proxy.ts';
import { tunnelAgent } from '../../src/base/tunnel.ts';
import { fetchText } from '../../src/engine/host/pull/download.ts';
import { chat } from '../../src/models/apis/chat/index.ts';
import { exchange } from '../../src/models/exchange.ts';
import { png } from '../support/draw.ts';
import { serving, test } from '../support/world.ts';

afterEach(() => vi.unstubAllEnvs());

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

test.for([
  ['http://a.test', '', true],
  ['http://localhost:1', '', false],
  ['http://127.8.0.1', '', false],
  ['http://[::1]', '', false],
  ['http://0.0.0.0:11434', '', false],
  ['http://127.0.0.1.test', '', true],
  ['http://a.test', '*', false],
  ['http://x.a.test', 'b.test, A.test', false],
  ['http://a.test', '.a.test', false],
  ['http://x.a.test', '*.a.test', false],
  ['http://xa.test', 'a.test', true],
  ['http://a.test', 'a.test:80', false],
  ['http://a.test:81', 'a.test:80', true],
  ['http://192.0.2.7', '192.0.2.0/24', false],
  ['http://192.0.3.7', '192.0.2.0/24 192.0.3.8', true],
  ['http://a.test', '192.0.2.0/x,2001:db8::/32', true],
  ['http://[2001:db8::1]', '2001:db8::/32', false],
  ['http://[2001:db8::1]:8', '[2001:db8::1]:8', false],
])('%s with NO_PROXY=%s is proxied: %s', ([url, NO_PROXY, isProxied]) => {
  const proxy = proxyFor(new URL(url), { HTTP_PROXY: 'proxy.test:3128', NO_PROXY });
  expect(proxy?.href).toBe(isProxied ? 'http://proxy.test:3128/' : undefined);
});

test.for(['100%sure', '100%25sure'])("a proxy's password may be written %s", (password) => {
  const { headers } = throughProxy(new URL(`http://me:${password}@proxy.test`), new URL('http://a.test'), {});
  expect(headers['proxy-authorization']).toBe(`Basic ${btoa('me:100%sure')}`);
});

test('a proxy that is not HTTP is named, without its password', () => {
  expect(() => proxyFor(new URL('https://a.test'), { https_proxy: 'socks5://me:secret@proxy.test' })).toThrow(
    /^HTTPS_PROXY is not the URL of an HTTP proxy.\nWrite it as http:\/\/HOST:PORT.$/,
  );
});

test('pictures, weights and MCP go through the proxy, with its login, after a redirect too', async () => {
  const proxy = await serving(({ url, headers }, response) => {
    if (url.endsWith('/old')) response.writeHead(302, { location: 'http://b.test/new?x' }).end();
    else response.end(`${url} ${headers.host} ${atob(headers['proxy-authorization'].slice(6))}`);
  });
  vi.stubEnv('http_proxy', proxy.replace('//', '//me:p%40ss@'));
  const answers = [
    String(await new Downloads(() => undefined, new AbortController().signal).fetch('http://a.test/old')),
    await fetchText('http://a.test/old'),
    await (await fetchOnce('http://b.test/new?x', { method: 'POST', body: '{}' })).text(),
  ];
  expect(answers).toEqual(Array(3).fill('http://b.test/new?x b.test me:p@ss'));
});

test('an https model is reached through a tunnel, and its certificate is checked', async ({ world }) => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(world.home, name));
  const subject = ['-subj', '/CN=eyes.test', '-addext', 'subjectAltName=DNS:eyes.test'];
  const kind = ['-x509', '-nodes', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1'];
  execFileSync('openssl', ['req', ...kind, ...subject, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const model = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) => {
    request.resume().once('end', () => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end('data: {"choices":[{"delta":{"content":"Through."},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n');
    });
  });
  const port = await listening(model);
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    socket.on('error', () => {});
    if (url === 'hangs-up.test:443') return socket.end();
    if (!['eyes.test:443', `127.0.0.1:${port}`].includes(url) || !headers['proxy-authorization'])
      return socket.end('HTTP/1.1 407 Who\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const address = `127.0.0.1:${await listening(proxy)}`;
  world.model('chat', { base_url: 'https://eyes.test/v1' });
  const look = ['look', 'What?', world.file('a.png', await png())];

  world.env.HTTPS_PROXY = address;
  expect((await world.mur(look, { exit: 1 })).stderr).toContain(`the proxy ${address} answered 407`);
  world.env.HTTPS_PROXY = `http://me:secret@${address}`;
  expect((await world.mur(look, { exit: 1 })).stderr).toMatch(/self.signed certificate/);
  world.env.NODE_EXTRA_CA_CERTS = cert;
  expect((await world.mur(look)).stdout).toBe('Through.\n');

  const options = { agent: tunnelAgent(new URL(`http://me:100%sure@${address}`)), ca: readFileSync(cert) };
  const failureAt = async (host) => (await once(secureGet(`https://${host}`, options), 'error'))[0].message;
  expect(await failureAt(`127.0.0.1:${port}`)).toContain("IP: 127.0.0.1 is not in the cert's list");
  expect(await failureAt('hangs-up.test')).toBe(`the proxy ${address} failed (ECONNRESET)`);
});

test('a connection that timed out is tried again', async ({ world }) => {
  const timedOut = Object.assign(new Error('connect ETIMEDOUT'), { code: 'ETIMEDOUT' });
  const noRoute = Object.assign(new Error('connect ENETUNREACH'), { code: 'ENETUNREACH' });
  // No server on loopback can make a connection time out.
  const connecting = vi.spyOn(Socket.prototype, 'connect').mockImplementationOnce(function () {
    process.nextTick(() =>
      this.destroy(Object.assign(new AggregateError([noRoute, timedOut]), { code: noRoute.code })),
    );
    return Object.assign(this, { connecting: true });
  });
  onTestFinished(() => connecting.mockRestore());
  const locate = async () => ({ url: new URL(`${world.server.origin}/v1/chat/completions`) });
  const reply = await exchange(chat, locate, { messages: [] }, {});
  expect(reply.parts).toMatchObject([{ text: 'An answer.' }]);
  expect(connecting.mock.calls.map(([[options]]) => options.autoSelectFamilyAttemptTimeout)).toEqual([2500, 2500]);
});
