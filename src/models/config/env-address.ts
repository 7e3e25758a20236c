// The address that a provider's own tools take from the environment, for an entry without `base_url`.
import { isIPv6 } from 'node:net';
import { MurError } from '../../base/errors.ts';
import { HttpUrl } from './entry.ts';

export interface EnvAddress {
  variable: string;
  /** Without a trailing slash. */
  baseUrl: string;
}

const VARIABLES = new Map([
  ['anthropic', { variable: 'ANTHROPIC_BASE_URL', example: 'https://gateway.example.com' }],
  ['openai', { variable: 'OPENAI_BASE_URL', example: 'http://127.0.0.1:8080/v1' }],
  ['ollama', { variable: 'OLLAMA_HOST', example: '127.0.0.1:11434' }],
]);

const OLLAMA_PORT = 11434;
/** One variable tells Ollama where to listen and its clients where to call, so "every interface" means this machine. */
const LOOPBACK_FOR: Record<string, string> = { '': '127.0.0.1', '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

/**
 * Gives `undefined` when the provider's variable is unset or blank. Throws `bad-config` when it holds no address:
 * to fall back on the vendor's server would send pictures where the user did not mean them to go.
 */
export function addressFromEnv(provider: string, env: NodeJS.ProcessEnv = process.env): EnvAddress | undefined {
  const known = VARIABLES.get(provider);
  const value = known && env[known.variable]?.trim();
  if (!known || !value) return undefined;
  const { variable, example } = known;
  const url = provider === 'ollama' ? ollamaUrl(value) : value;
  if (HttpUrl.safeParse(url).success) return { variable, baseUrl: url.replace(/\/+$/, '') };
  // The value is not quoted, since it may hold a password.
  const remedy = `Set it to one such as ${example}, unset it, or give the model a base_url in models.yaml.`;
  throw new MurError('bad-config', `${variable} is not the address of a server.`, remedy);
}

/** Ollama lets scheme, host and port each be left out. With a scheme, the default port is the scheme's own. */
function ollamaUrl(value: string): string {
  const unquoted = value.replace(/^["'\s]+|["'\s]+$/g, '');
  const [, scheme, authority = '', path = ''] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(unquoted) ?? [];
  const bracketed = isIPv6(authority) ? `[${authority}]` : authority;
  const [, host = '', port] = /^(.*?)(?::(\d*))?$/s.exec(bracketed) ?? [];
  const suffix = port ? `:${port}` : scheme ? '' : `:${OLLAMA_PORT}`;
  return `${scheme ?? 'http'}://${Object.hasOwn(LOOPBACK_FOR, host) ? LOOPBACK_FOR[host] : host}${suffix}${path}`;
}
