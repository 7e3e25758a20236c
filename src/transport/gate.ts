// While an agent restarts, what would start a turn waits here, and is then forwarded to the new process.
import { once } from 'node:events';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { MiddlewareHandler } from 'hono';
import type { Failure } from '../base/errors.ts';
import { isObject } from '../base/json-schema.ts';
import { parseJson } from '../base/text.ts';
import { SENDS } from './a2a/rpc.ts';
import type { Call, Caller } from './caller.ts';
import { peekSmallBody } from './request-body.ts';

const MOVED: Failure = {
  code: 'agent-unavailable',
  message: 'The agent has restarted, and no longer answers at this address.',
};

export class Gate {
  readonly #socketPath: string;
  readonly #admitted = new Set<Promise<void>>();
  readonly #opened: Promise<Failure | undefined>;
  #state: 'open' | 'draining' | 'closed' = 'open';
  /** Ends the wait: the new process is ready, or this is why there is none. */
  release: (failure?: Failure) => void = () => {};

  constructor(socketPath: string) {
    this.#socketPath = socketPath;
    this.#opened = new Promise((resolve) => {
      this.release = resolve;
    });
  }

  readonly middleware: MiddlewareHandler<Caller> = async (c, next) => {
    const waits = this.#state === 'draining' && (await isNewWork(c));
    if (waits || this.#state === 'closed') return this.#forward(c);
    const answered = next();
    this.#admitted.add(answered);
    await answered.finally(() => this.#admitted.delete(answered));
    // A closed server goes on serving its busy connections, so a caller that keeps one would keep this process.
    if (this.#state !== 'open') c.header('connection', 'close');
  };

  /** Holds new work back at once, and everything once `idle` says that the running turns have ended. */
  async drain(idle: () => Promise<void>): Promise<void> {
    this.#state = 'draining';
    // A message may still be on its way in.
    await Promise.allSettled(this.#admitted);
    await idle();
    this.#state = 'closed';
  }

  /** A caller on TCP is sent on to TCP, where the new process checks its token. */
  async #forward(c: Call): Promise<Response> {
    const { incoming, outgoing } = c.env;
    const { localAddress: host, localPort: port } = incoming.socket;
    const failure =
      (await this.#opened) ??
      (await forward(incoming, outgoing, port ? { host, port } : { path: this.#socketPath }).catch(() => MOVED));
    if (!failure || outgoing.headersSent) return RESPONSE_ALREADY_SENT;
    const body =
      c.req.path === '/'
        ? { jsonrpc: '2.0', id: null, error: { code: -32603, message: failure.message } }
        : { state: 'failed', error: failure, images: [] };
    return c.json(body, 503, { connection: 'close' });
  }
}

/** A running turn can still be followed and canceled, and a value corrected. */
async function isNewWork({ req, env }: Call): Promise<boolean> {
  if (req.method !== 'POST' || ['/stop', '/correct'].includes(req.path)) return false;
  const call = req.path === '/' && parseJson(String(await peekSmallBody(env.incoming)));
  return !isObject(call) || SENDS.includes(String(call.method));
}

async function forward(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  address: { host?: string; port: number } | { path: string },
): Promise<undefined> {
  // The caller hung up while its request was held.
  if (incoming.socket.destroyed) return;
  const { method, url: path, headers } = incoming;
  const target = 'path' in address ? { socketPath: address.path } : address;
  const sending = request({ ...target, method, path, headers: { ...headers, connection: 'close' }, agent: false });
  // Once there is an answer, a failure shows there too.
  incoming.pipe(sending.on('error', () => {}));
  outgoing.once('close', () => sending.destroy());
  const [answer] = (await once(sending, 'response')) as [IncomingMessage];
  await pipeline(answer, outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
}
