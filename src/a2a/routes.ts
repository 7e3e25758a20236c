// An agent's HTTP face: its card, and JSON-RPC in A2A 1.0 and 0.3.
import { isLegacyJsonRpcMethod } from '@a2a-js/sdk/compat/v0_3';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import type { Agent } from '../agent/agent.ts';
import { MurError } from '../base/errors.ts';
import { parseJson } from '../base/text.ts';
import { isObject } from '../models/schema.ts';
import { cardOf } from './card.ts';
import { Handler, SUBMISSION } from './handler.ts';
import { readMessage } from './message.ts';
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from './wire.ts';

const SENDS = ['SendMessage', 'SendStreamingMessage', 'message/send', 'message/stream'];
const VERSIONS = /^(0\.3|1\.0)(\.\d+)?$/;

export function routesOf(agent: Agent, name: string): Hono {
  const handler = new Handler(agent, name);
  const transports = {
    current: new JsonRpcTransportHandler(handler),
    legacy: new LegacyJsonRpcTransportHandler(handler),
  };
  const limit = bodyLimit({
    maxSize: MAX_MESSAGE_BYTES,
    onError: (c) => c.json(rpcError(null, { code: A2A_ERROR_CODE.INVALID_REQUEST, message: MESSAGE_TOO_LARGE }), 413),
  });

  async function call(c: Context): Promise<Response> {
    const request = parseJson(await c.req.text());
    if (request === undefined)
      return c.json(rpcError(null, { code: A2A_ERROR_CODE.PARSE_ERROR, message: 'The body is not JSON.' }));
    if (!isObject(request))
      return c.json(rpcError(null, { code: A2A_ERROR_CODE.INVALID_REQUEST, message: 'The body is no request.' }));
    const { id = null, method, params } = request;
    if (!VERSIONS.test(c.req.header('a2a-version') || '0.3')) {
      return c.json(
        rpcError(id, { code: A2A_ERROR_CODE.VERSION_NOT_SUPPORTED, message: 'This agent speaks A2A 1.0 and 0.3.' }),
      );
    }

    const legacy = isLegacyJsonRpcMethod(method);
    const context = new ServerCallContext();
    try {
      if (SENDS.includes(String(method)) && isObject(params)) {
        context.state.set(SUBMISSION, await readMessage(params.message));
        // The SDK needs only the envelope now, and would copy every picture again.
        params.message = {
          ...(params.message as object),
          kind: 'message',
          role: legacy ? 'user' : 'ROLE_USER',
          parts: [],
        };
      }
      const result = await transports[legacy ? 'legacy' : 'current'].handle(request, context);
      return Symbol.asyncIterator in result ? await stream(c, result) : c.json(result);
    } catch (error) {
      const malformed = error instanceof MurError && error.code === 'usage';
      const fault = malformed
        ? { code: A2A_ERROR_CODE.INVALID_PARAMS, message: error.message }
        : JsonRpcTransportHandler.mapToJSONRPCError(error);
      return c.json(rpcError(id, fault));
    }
  }

  return new Hono()
    .get('/.well-known/agent-card.json', (c) => c.json(cardOf(name)))
    .get('/status', (c) => c.json(agent.status))
    .post('/', limit, call);
}

/** Waits for the first event, so that a request that cannot start gets a plain error and no stream. */
async function stream(c: Context, events: AsyncGenerator<unknown>): Promise<Response> {
  const first = await events.next();
  return streamSSE(c, async (sse) => {
    await sse.writeSSE({ data: JSON.stringify(first.value) });
    for await (const event of events) await sse.writeSSE({ data: JSON.stringify(event) });
  });
}

function rpcError(id: unknown, error: { code: number; message: string }): object {
  return { jsonrpc: '2.0', id, error };
}
