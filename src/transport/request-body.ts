// Reading requests' bodies: a few at a time, within the limit, and without waiting for ever.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { MurError } from '../base/errors.ts';
import { Limiter } from '../base/limiter.ts';
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../image/limits.ts';

const STALL_SECS = 10;
/** Smaller bodies, such as that of a cancel, never wait behind photos. */
const SMALL_BYTES = 64 * 1024;
/** Node buffers more than this of an unread body, so a peek cannot stall. */
const PEEK_BYTES = 8 * 1024;
const AT_ONCE = 2;
/** What a chunked body counts as: a large photo. */
const UNSTATED_BYTES = 16 * 2 ** 20;

/** The body was not read to its end, so the connection cannot be used again. */
export class BodyRefused extends MurError {
  readonly status: 400 | 408 | 413;

  constructor(status: BodyRefused['status'], cause: string) {
    super('usage', cause);
    this.status = status;
  }
}

const tooLarge = (): BodyRefused => new BodyRefused(413, MESSAGE_TOO_LARGE);

/** An upload that waits here costs no memory: the kernel holds its sender back. */
const limiter = new Limiter(AT_ONCE);

/** Gives what `read` makes of the body. Throws `BodyRefused`. */
export async function withBody<Result>(
  request: IncomingMessage,
  read: (body: Buffer) => Promise<Result>,
): Promise<Result> {
  const stated = Number(request.headers['content-length']);
  if (stated > MAX_MESSAGE_BYTES) throw tooLarge();
  const job = (): Promise<Result> => bodyOf(request).then(read);
  return stated <= SMALL_BYTES ? job() : limiter.reserve(stated || UNSTATED_BYTES, () => limiter.pace(job));
}

/** The body, which stays to be read again; or nothing, if it is not known to be small. */
export async function peekSmallBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const stated = Number(request.headers['content-length']);
  if (!(stated > 0 && stated <= PEEK_BYTES)) return undefined;
  for (;;) {
    const body: Buffer | null = request.read(stated);
    if (body) {
      request.unshift(body);
      return body;
    }
    await once(request, 'readable');
  }
}

function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve, reject) => {
    const stop = (refusal?: BodyRefused): void => {
      clearTimeout(stall);
      request.off('data', take).off('end', stop).off('close', brokeOff);
      if (refusal) reject(refusal);
      else resolve(Buffer.concat(chunks));
      chunks.length = 0;
    };
    const take = (chunk: Buffer): void => {
      stall.refresh();
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_MESSAGE_BYTES) stop(tooLarge());
    };
    const brokeOff = (): void => stop(new BodyRefused(400, 'The upload broke off.'));
    const stall = setTimeout(
      () => stop(new BodyRefused(408, `The upload stalled for ${STALL_SECS} s. Send it again.`)),
      STALL_SECS * 1000,
    );
    request.on('data', take).on('end', stop).on('close', brokeOff);
    if (request.destroyed) brokeOff();
  });
}
