// The login in a URL, sent as Basic or as Digest (RFC 7616), whichever the server asks for.
import { createHash, randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { unescape as decoded } from 'node:querystring';

const HASHES: Record<string, string> = { MD5: 'md5', 'SHA-256': 'sha256', 'SHA-512-256': 'sha512-256' };

export class Login {
  /** Without the login. */
  readonly url: URL;
  readonly #user: string;
  readonly #password: string;
  /** Nothing is sent before the server asks, since Basic would give away a password that Digest keeps. */
  #challenge?: 'basic' | Record<string, string>;
  #uses = 0;

  constructor(url: URL) {
    this.#user = decoded(url.username);
    this.#password = decoded(url.password);
    this.url = Object.assign(new URL(url), { username: '', password: '' });
  }

  /** Gives whether there is a login to answer it with. */
  takeChallenge({ headersDistinct }: IncomingMessage): boolean {
    const offered = headersDistinct['www-authenticate'] ?? [];
    const digest = offered.flatMap((header) => header.split(/\bdigest\s/i).slice(1))[0];
    const pairs = [...(digest ?? '').matchAll(/(\w+)=(?:"((?:\\.|[^"\\])*)"|([^\s,]*))/g)].reverse();
    const values = pairs.map(([, name = '', quoted, bare]) => [name.toLowerCase(), quoted ?? bare]);
    this.#challenge = digest ? Object.fromEntries(values) : 'basic';
    this.#uses = 0;
    return Boolean(this.#user || this.#password);
  }

  headersFor(url: URL): Record<string, string> {
    const challenge = this.#challenge;
    if (!challenge || !(this.#user || this.#password)) return {};
    if (challenge !== 'basic') return { authorization: this.#digest(challenge, url.pathname + url.search) };
    return { authorization: `Basic ${Buffer.from(`${this.#user}:${this.#password}`).toString('base64')}` };
  }

  #digest({ realm = '', nonce = '', opaque, qop, algorithm = 'MD5' }: Record<string, string>, uri: string): string {
    const name = HASHES[algorithm.toUpperCase().replace(/-SESS$/, '')] ?? 'md5';
    const hash = (...parts: string[]): string => createHash(name).update(parts.join(':')).digest('hex');
    const [count, cnonce] = [(++this.#uses).toString(16).padStart(8, '0'), randomBytes(8).toString('hex')];
    const secret = hash(this.#user, realm, this.#password);
    const key = /-sess$/i.test(algorithm) ? hash(secret, nonce, cnonce) : secret;
    const response = hash(key, nonce, ...(qop ? [count, cnonce, 'auth'] : []), hash('GET', uri));
    const quoted = { username: this.#user, realm, nonce, uri, response, opaque, cnonce: qop && cnonce };
    const fields = Object.entries(quoted).flatMap(([field, value]) =>
      value === undefined ? [] : `${field}="${value}"`,
    );
    return `Digest ${[...fields, `algorithm=${algorithm}`, ...(qop ? ['qop=auth', `nc=${count}`] : [])].join(', ')}`;
  }
}
