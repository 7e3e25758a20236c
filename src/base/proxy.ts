// Which proxy a request goes through, by the variables that curl reads, and how it gets there.
import { once } from 'node:events';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { Agent, request as secureRequest } from 'node:https';
import { BlockList, isIP, type Socket } from 'node:net';
import { unescape as unescapeLeniently } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, connect } from 'node:tls';
import { MurError, messageOf, systemCode } from './errors.ts';
import { isLoopback } from './loopback.ts';

const TUNNEL_PATIENCE_MS = 30_000;

/** The proxy could not be reached, or would not pass the request on. Its message never holds the proxy's password. */
export class ProxyError extends Error {
  override readonly name = 'ProxyError';
  /** That of the system's error, if there was one. */
  readonly code: string;

  constructor(proxy: URL, cause: unknown) {
    const code = systemCode(cause);
    super(`the proxy ${proxy.host} ${code ? `failed (${code})` : messageOf(cause)}`, { cause });
    this.code = code ?? 'EPROXY';
  }
}

export function proxyFor(url: URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const setting = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const written = setting(variable);
  // A server that listens on every address is often named by that, and a connection to it stays on this machine.
  if (!written || isLoopback(url.hostname) || ['0.0.0.0', '[::]'].includes(url.hostname)) return undefined;
  const exceptions =
    setting('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (exceptions.some((rule) => covers(rule, url))) return undefined;
  const address = written.includes('://') ? written : `http://${written}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new MurError('bad-config', `${variable} is not the URL of an HTTP proxy.`, 'Write it as http://HOST:PORT.');
}

/** A rule is `*`, a domain, an address or a range such as `10.0.0.0/8`. All but a range may end in a port. */
function covers(rule: string, url: URL): boolean {
  const [, name = rule, port] = isIP(rule) ? [] : (/^(.*):(\d+)$/.exec(rule) ?? []);
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const bare = (host: string): string => host.replace(/^\*?\.|[[\]]|\.$/g, '');
  const [host, [base = '', bits]] = [bare(url.hostname), bare(name).split('/')];
  if (!isIP(base)) return base === '*' || host === base || host.endsWith(`.${base}`);
  const [family, allBits] = isIP(base) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const range = new BlockList();
  range.addSubnet(base, /^\d+$/.test(bits ?? '') ? Math.min(Number(bits), allBits) : allBits, family);
  return range.check(host, family);
}

/** The options that send a request for `url` through `proxy`: in a tunnel for https, else as it is. */
export function throughProxy(proxy: URL, url: URL, options: RequestOptions): RequestOptions {
  if (url.protocol === 'https:') return { ...options, agent: tunnelsOf(proxy) };
  const { headers, ...address } = addressOf(proxy);
  const path = url.origin + url.pathname + url.search;
  return { ...options, ...address, path, headers: { ...options.headers, ...headers, host: url.host } };
}

function addressOf(proxy: URL): RequestOptions {
  const { protocol, username, password } = proxy;
  const hostname = proxy.hostname.replace(/^\[|\]$/g, '');
  // A % that starts no escape is the password's own, as it is for curl.
  const auth = (username || password) && `${unescapeLeniently(username)}:${unescapeLeniently(password)}`;
  return {
    protocol,
    hostname,
    port: proxy.port || (protocol === 'https:' ? 443 : 80),
    // Node would check the proxy's certificate against the Host header, which names the server behind it.
    ...{ servername: isIP(hostname) ? '' : hostname },
    headers: auth ? { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` } : {},
  };
}

const agents = new Map<string, TunnelAgent>();

function tunnelsOf(proxy: URL): TunnelAgent {
  const agent = agents.get(proxy.href) ?? new TunnelAgent(proxy);
  agents.set(proxy.href, agent);
  return agent;
}

class TunnelAgent extends Agent {
  readonly #proxy: URL;

  constructor(proxy: URL) {
    // As Node's own agent keeps its connections.
    super({ keepAlive: true, timeout: 5000 });
    this.#proxy = proxy;
  }

  override createConnection(options: RequestOptions, done: (error: Error | null, socket: Duplex) => void): undefined {
    this.#tunnel(options).then(
      (socket) => done(null, connect({ ...(options as ConnectionOptions), socket })),
      (error: unknown) => (done as (error: Error) => void)(new ProxyError(this.#proxy, error)),
    );
  }

  async #tunnel({ host, port, ...options }: RequestOptions): Promise<Socket> {
    const target = `${isIP(host ?? '') === 6 ? `[${host}]` : host}:${port}`;
    const { headers, ...address } = addressOf(this.#proxy);
    const { autoSelectFamilyAttemptTimeout } = options as { autoSelectFamilyAttemptTimeout?: number };
    const asking = (address.protocol === 'https:' ? secureRequest : request)({
      ...{ ...address, autoSelectFamilyAttemptTimeout },
      method: 'CONNECT',
      path: target,
      headers: { ...headers, host: target },
      agent: false,
      timeout: TUNNEL_PATIENCE_MS,
    });
    asking.once('timeout', () => asking.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' })));
    const [{ statusCode }, socket] = (await once(asking.end(), 'connect')) as [IncomingMessage, Socket];
    if (statusCode === 200) return socket.setTimeout(0);
    socket.destroy();
    throw new Error(`answered ${statusCode}${statusCode === 407 ? ', and wants a login in its URL' : ''}`);
  }
}
