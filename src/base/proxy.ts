// Which proxy a request goes through, by the variables that curl reads.
import type { RequestOptions } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { unescape as unescapeLeniently } from 'node:querystring';
import { MurError, messageOf, systemCode } from './errors.ts';
import { isLoopback } from './loopback.ts';

/** The proxy could not be reached, or would not pass the request on. Its message never holds the proxy's password. */
export class ProxyError extends Error {
  override readonly name = 'ProxyError';
  /** The code of the system's error, if there was one. */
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

/** The options that send a plain HTTP request for `url` through `proxy`. HTTPS needs tunnel.ts. */
export function throughProxy(proxy: URL, url: URL, options: RequestOptions): RequestOptions {
  const hostname = proxy.hostname.replace(/^\[|\]$/g, '');
  return {
    ...options,
    protocol: proxy.protocol,
    hostname,
    port: proxy.port || (proxy.protocol === 'https:' ? 443 : 80),
    // Node would check the proxy's certificate against the Host header, which names the server behind it.
    ...{ servername: isIP(hostname) ? '' : hostname },
    path: url.origin + url.pathname + url.search,
    headers: { ...options.headers, ...loginHeader(proxy), host: url.host },
  };
}

export function loginHeader({ username, password }: URL): Record<string, string> {
  // A % that starts no escape is the password's own, as it is for curl.
  const auth = (username || password) && `${unescapeLeniently(username)}:${unescapeLeniently(password)}`;
  return auth ? { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` } : {};
}
