// Where to look for models. This only lists the places, and connects to none.
import { MurError } from '../../base/errors.ts';
import { HttpUrl } from '../config/entry.ts';
import { addressFromEnv } from '../config/env-address.ts';
import { rootOf } from './server.ts';

/** The default ports of Ollama, LM Studio, llama.cpp and vLLM. */
const USUAL_PORTS = [11434, 1234, 8080, 8000];
const URLS_VARIABLE = 'MUR_SETUP_URLS';

/** A place, as an entry of models.yaml would name it. The provider decides which key goes there, if any. */
export interface Source {
  provider: string;
  /** Absent for a vendor's own server. */
  baseUrl?: string;
  urlVariable?: string;
  keyVariable?: string;
  /** The user did not name this address, so a failure there is not reported. */
  isGuess?: boolean;
}

/** `urls`, or else those of MUR_SETUP_URLS, take the place of the usual ports. */
export function serverSources(urls: string[] | undefined, env: NodeJS.ProcessEnv): Source[] {
  const named = urls?.map((url) => checkedUrl(url, 'usage')) ?? urlsFromEnv(env);
  const roots = new Set((named ?? USUAL_PORTS.map((port) => `http://127.0.0.1:${port}`)).map(rootOf));
  return [...roots].map((root) => ({ provider: 'local', baseUrl: `${root}/v1`, isGuess: !named }));
}

/** `undefined` unless the environment has the provider's key or address. Throws `bad-config` for a bad address. */
export function providerSource(
  { provider, keyVariable }: Pick<Source, 'provider' | 'keyVariable'>,
  env: NodeJS.ProcessEnv,
): Source | undefined {
  const address = addressFromEnv(provider, env);
  const place = { baseUrl: address?.baseUrl, urlVariable: address?.variable };
  if (keyVariable && env[keyVariable]?.trim()) return { provider, ...place, keyVariable };
  return address && { provider: provider === 'openai' ? 'local' : provider, ...place };
}

function urlsFromEnv(env: NodeJS.ProcessEnv): string[] | undefined {
  const value = env[URLS_VARIABLE]?.trim();
  if (!value) return undefined;
  return value === 'none' ? [] : value.match(/[^,\s]+/g)?.map((url) => checkedUrl(url, 'bad-config'));
}

/** People leave the scheme out, as OLLAMA_HOST lets them. */
function checkedUrl(typed: string, code: 'usage' | 'bad-config'): string {
  const url = typed.includes('://') ? typed : `http://${typed}`;
  if (HttpUrl.safeParse(url).success && !/[?#]/.test(url)) return url;
  const subject = code === 'usage' ? `"${typed}"` : `A value in ${URLS_VARIABLE}`;
  throw new MurError(code, `${subject} is not the address of a server.`, 'Give one such as http://127.0.0.1:11434.');
}
