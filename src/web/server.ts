// Serves the page on loopback, to the browser that has its token and to no other site.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { failureOf, MurError, systemCode } from '../base/errors.ts';
import { packagePath } from '../base/install.ts';
import { isToken, newToken } from '../base/token.ts';
import { FILE_LIMIT, MESSAGE_TOO_LARGE } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import { Live } from './live.ts';
import { apiRoutes } from './routes.ts';

/** Any port, so that it works through `ssh -L`. Another name would be a site that has pointed itself at loopback. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Gives the page's URL. Without a port it takes a free one. */
export async function serveWeb(port = 0): Promise<string> {
  const token = newToken();
  const { html, policy } = page();
  // Below this, a file that does not fit into the message costs only itself.
  const refuse = (): never => {
    throw new MurError('usage', MESSAGE_TOO_LARGE, 'Send fewer or smaller files.');
  };
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(guard(token, policy), bodyLimit({ maxSize: FILE_LIMIT.bytes, onError: refuse }))
    .get('/', (c) => c.html(html))
    .route('/api', apiRoutes())
    .onError((error, c) => {
      const failure = failureOf(error);
      return c.json({ error: failure }, error instanceof Unshowable || failure.code === 'image-withheld' ? 404 : 400);
    });

  const live = new Live();
  const server = createServer(getRequestListener(app.fetch)).on('upgrade', (request, connection, head) => {
    const status = refusalOf(request, token)?.status;
    if (!status) live.accept(request, connection, head);
    else connection.on('error', () => {}).end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n\r\n`);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const why = systemCode(error) === 'EADDRINUSE' ? 'it is in use' : systemCode(error);
    throw new MurError('usage', `Cannot listen on port ${port}: ${why}.`, 'Give another --port, or none.');
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`;
}

/** The token is not in a cookie, which every other server on this host would get too. */
function refusalOf(
  { headers, url = '' }: IncomingMessage,
  token: string,
): { status: 401 | 403; text: string } | undefined {
  const { host = '', origin = `http://${host}` } = headers;
  if (!OWN_HOST.test(host) || origin !== `http://${host}`)
    return { status: 403, text: 'This page answers only itself.' };
  const given = new URLSearchParams(url.replace(/^[^?]*/, '')).get('token') ?? '';
  return isToken(given, token) ? undefined : { status: 401, text: 'Open the whole URL that `mur web` printed.' };
}

function guard(token: string, policy: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  return async (c, next) => {
    const refusal = refusalOf(c.env.incoming, token);
    if (refusal) return c.text(refusal.text, refusal.status);
    await next();
    c.header('content-security-policy', policy);
    c.header('x-content-type-options', 'nosniff');
    c.header('cross-origin-resource-policy', 'same-origin');
    c.header('referrer-policy', 'same-origin');
    // A forgotten picture must not live on in the browser's cache.
    c.header('cache-control', 'no-store');
  };
}

/** One document, whose own script and styles are the only ones that may run. */
function page(): { html: string; policy: string } {
  const [script = '', style = ''] = ['js', 'css'].map((kind) =>
    readFileSync(packagePath('dist', `page.${kind}`), 'utf8'),
  );
  const only = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const allowed = `script-src ${only(script)}; style-src ${only(style)}; img-src 'self' blob: data:; font-src data:; connect-src 'self'`;
  return {
    policy: `default-src 'none'; ${allowed}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
    html: `<!doctype html><html lang="en"><meta charset="utf-8"><title>mur</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<style>${style}</style><body><script type="module">${script}</script></html>`,
  };
}
