// Fetches the pictures of one message that are given by URL.
import type { IncomingMessage } from 'node:http';
import { networkCause, redirectOf, request } from '../base/http.ts';
import { MAX_MESSAGE_BYTES } from '../image/limits.ts';
import { Unshowable } from '../image/unshowable.ts';
import type { AccessRefusal } from './refusal.ts';

const MAX_REDIRECTS = 5;
const PATIENCE_SECS = 30;
const TOO_LARGE = new Unshowable(
  'too-large',
  "A message's pictures by URL are over the limit of 64 MiB. Send fewer or smaller ones.",
);
const NO_URL = new Unshowable(
  'not-found',
  'This is not a URL. Give one that starts with http, with any / ? # or % in its password percent-encoded.',
);

export class Downloads {
  readonly #whyNot: (url: URL) => AccessRefusal | undefined;
  readonly #signal: AbortSignal;
  #room = MAX_MESSAGE_BYTES;

  constructor(whyNot: (url: URL) => AccessRefusal | undefined, signal: AbortSignal) {
    this.#whyNot = whyNot;
    this.#signal = signal;
  }

  /** Throws `Unshowable`, in words that never hold the URL's path, query or password. */
  async fetch(written: string): Promise<Buffer> {
    if (!URL.canParse(written)) throw NO_URL;
    const timeout = AbortSignal.timeout(PATIENCE_SECS * 1000);
    try {
      return await this.#follow(new URL(written), AbortSignal.any([timeout, this.#signal]), MAX_REDIRECTS);
    } catch (error) {
      if (error instanceof Unshowable) throw error;
      if (this.#signal.aborted) {
        throw new Unshowable('turn-failed', 'The turn was canceled before it was fetched. Send it again.');
      }
      if (error instanceof URIError) throw NO_URL;
      const cause = timeout.aborted ? `took over ${PATIENCE_SECS} s` : `failed (${networkCause(error)})`;
      throw new Unshowable('not-found', `Fetching it ${cause}. Check the URL and its server.`);
    }
  }

  async #follow(url: URL, signal: AbortSignal, redirects: number): Promise<Buffer> {
    const refusal = this.#whyNot(url);
    if (refusal) {
      throw new Unshowable(
        'not-permitted',
        `${redirects < MAX_REDIRECTS ? 'It redirects elsewhere. ' : ''}${refusal.detail}`,
        refusal.grant,
      );
    }
    const response = await request({ url, headers: { accept: 'image/*, */*' } }, { signal });
    try {
      if (response.statusCode === 200) return await this.#read(response);
      const next = redirectOf(response, url);
      if (!next) throw new Unshowable('not-found', `Its server answered ${response.statusCode}. Check the URL.`);
      if (!redirects) {
        throw new Unshowable('not-found', `It redirects more than ${MAX_REDIRECTS} times. Check the URL.`);
      }
      return await this.#follow(next, signal, redirects - 1);
    } finally {
      response.destroy();
    }
  }

  async #read(response: IncomingMessage): Promise<Buffer> {
    if (response.headers['content-type']?.startsWith('multipart/x-mixed-replace')) {
      throw new Unshowable('not-an-image', "It is a video stream. Give the URL of the camera's snapshot.");
    }
    if (Number(response.headers['content-length']) > this.#room) throw TOO_LARGE;
    const chunks: Buffer[] = [];
    for await (const chunk of response) {
      this.#room -= chunk.length;
      if (this.#room < 0) throw TOO_LARGE;
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}

/** The query and the user's part of a URL may hold a secret. In a malformed one, that part may end at any `@`. */
export function nameOfUrl(url: string): string {
  const isSound = /^(https?|file):\/\//i.test(url) && URL.canParse(url);
  return url.replace(isSound ? /^([^/]*\/\/)[^/?#]*@/ : /^(\w+:\/\/)?.*@/s, '$1').replace(/[?#].*/s, '');
}
