// An MCP server behind Streamable HTTP.
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { fetchOnce } from '../../base/fetch.ts';
import { atMost } from '../../base/waiting.ts';
import { MAX_MESSAGE_BYTES } from '../../image/limits.ts';
import { bearer } from '../../models/adapter.ts';
import { OVERFLOWED } from './overflow.ts';

/** A server that hangs must not hold up the end of the agent. */
const GOODBYE_MS = 2000;

export class RemoteTransport extends StreamableHTTPClientTransport {
  fault?: string;
  #closing?: Promise<void>;

  constructor(url: string, token: string | undefined) {
    super(new URL(url), { requestInit: { headers: bearer(token) }, fetch: (input, init) => this.#fetch(input, init) });
  }

  /** The SDK waits out the time limit of a request whose stream has ended. It ignores a second answer. */
  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options);
    const error = { code: ProtocolErrorCode.InternalError, message: 'it hung up before it answered' };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }

  /** Ends the session with DELETE first, so that the server can free what it holds, such as a browser. */
  override close(): Promise<void> {
    this.#closing ??= atMost(GOODBYE_MS, Promise.allSettled([this.terminateSession()])).then(() => super.close());
    return this.#closing;
  }

  /** The SDK reads an answer of any size. */
  async #fetch(input: string | URL, init?: RequestInit): Promise<Response> {
    const response = await fetchOnce(input, init);
    if (init?.method !== 'POST' || !response.ok || !response.body) return response;
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => {
        size += chunk.length;
        if (size <= MAX_MESSAGE_BYTES) return stream.enqueue(chunk);
        this.fault = OVERFLOWED;
        void this.close();
        stream.error(new Error(OVERFLOWED));
      },
    });
    return new Response(response.body.pipeThrough(limit), response);
  }
}
