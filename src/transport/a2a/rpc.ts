// JSON-RPC in A2A 1.0 and 0.3, through the SDK's transports.
import { isLegacyJsonRpcMethod } from '@a2a-js/sdk/compat/v0_3';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { A2A_ERROR_CODE, ContentTypeNotSupportedError, VersionNotSupportedError } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import { streamSSE } from 'hono/streaming';
import type { Agent } from '../../agent/agent.ts';
import { MurError } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { decodeText, parseJson } from '../../base/text.ts';
import type { Call } from '../caller.ts';
import { BodyRefused, withBody } from '../request-body.ts';
import { Handler, SUBMISSION } from './handler.ts';
import { readMessage } from './message.ts';

export const SENDS = ['SendMessage', 'SendStreamingMessage', 'message/send', 'message/stream'];
const VERSIONS = /^(0\.3|1\.0)(\.\d+)?$/;

class RpcFault extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

export function rpcOf(agent: Agent, name: string): (c: Call) => Promise<Response> {
  const handler = new Handler(agent, name);
  const transports = {
    current: new JsonRpcTransportHandler(handler),
    legacy: new LegacyJsonRpcTransportHandler(handler),
  };

  return async (c) => {
    const context = new ServerCallContext();
    let id: unknown = null;
    try {
      const request = await withBody(c.env.incoming, async (body) => {
        const envelope = jsonIn(body, c.req.header('content-type') ?? 'json');
        // A caller matches even a refusal to its request by the id.
        if (isObject(envelope) && isId(envelope.id)) id = envelope.id;
        checkEnvelope(envelope);
        if (!VERSIONS.test(c.req.header('a2a-version') || '0.3')) {
          throw new VersionNotSupportedError('This agent speaks A2A 1.0 and 0.3.');
        }
        await takeMessage(envelope, context, c.var.isRemote);
        return envelope;
      });
      const result = await transports[isLegacyJsonRpcMethod(request.method) ? 'legacy' : 'current'].handle(
        request,
        context,
      );
      return Symbol.asyncIterator in result ? await stream(c, result) : c.json(result);
    } catch (error) {
      const answer = { jsonrpc: '2.0', id, error: faultOf(error) };
      return error instanceof BodyRefused ? c.json(answer, error.status, { connection: 'close' }) : c.json(answer);
    }
  };
}

function jsonIn(body: Buffer, type: string): unknown {
  const request = parseJson(decodeText(body) ?? '');
  if (request === undefined && !type.includes('json')) {
    throw new ContentTypeNotSupportedError('This route takes JSON-RPC. Post a picture to /webhook.');
  }
  if (request === undefined) throw new RpcFault(A2A_ERROR_CODE.PARSE_ERROR, 'The body is not JSON in UTF-8.');
  return request;
}

function checkEnvelope(request: unknown): asserts request is Record<string, unknown> {
  if (!isObject(request) || request.jsonrpc !== '2.0' || typeof request.method !== 'string') {
    throw new RpcFault(A2A_ERROR_CODE.INVALID_REQUEST, 'The body is no JSON-RPC 2.0 request.');
  }
  if (!isId(request.id ?? ''))
    throw new RpcFault(A2A_ERROR_CODE.INVALID_REQUEST, 'The id must be a string or a number.');
}

function isId(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

/** Moves the message into the context. The SDK needs only the envelope, and would copy every picture again. */
async function takeMessage(
  { method, params }: Record<string, unknown>,
  context: ServerCallContext,
  isRemote: boolean,
): Promise<void> {
  if (!SENDS.includes(String(method)) || !isObject(params)) return;
  const submission = await readMessage(params.message);
  const reach = submission.via?.length ? undefined : 'history';
  context.state.set(SUBMISSION, isRemote ? { ...submission, cwd: undefined } : { ...submission, reach });
  const role = isLegacyJsonRpcMethod(method) ? 'user' : 'ROLE_USER';
  params.message = { ...(params.message as object), kind: 'message', role, parts: [] };
}

function faultOf(error: unknown): { code: number; message: string } {
  if (error instanceof RpcFault) return { code: error.code, message: error.message };
  if (error instanceof BodyRefused) return { code: A2A_ERROR_CODE.INVALID_REQUEST, message: error.message };
  if (error instanceof MurError && error.code === 'usage') {
    return { code: A2A_ERROR_CODE.INVALID_PARAMS, message: error.message };
  }
  return JsonRpcTransportHandler.mapToJSONRPCError(error);
}

/** Waits for the first event, so that a request that cannot start gets a plain error and no stream. */
async function stream(c: Call, events: AsyncGenerator<unknown>): Promise<Response> {
  const first = await events.next();
  return streamSSE(c, async (sse) => {
    await sse.writeSSE({ data: JSON.stringify(first.value) });
    for await (const event of events) await sse.writeSSE({ data: JSON.stringify(event) });
  });
}
