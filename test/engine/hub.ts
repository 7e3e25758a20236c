// A model hub on loopback, with small files and the faults of a real one.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';

export function sha256(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export class Hub {
  readonly requests: { method?: string; file: string; range?: string }[] = [];
  /** What happens, once, after half of the next `model.safetensors`. */
  fault?: 'break' | 'stall';
  ignoresRanges = false;
  /** Published in place of the true hash. */
  hash?: string;
  url = '';
  readonly files: Record<string, Buffer>;
  readonly #server = createServer((request, response) => this.#serve(request, response));

  constructor(files: Record<string, Buffer>) {
    this.files = files;
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  /** The `Range` of each request for the weights' bytes. */
  get weightRanges(): (string | undefined)[] {
    return this.requests.filter((r) => r.method === 'GET' && r.file === 'model.safetensors').map((r) => r.range);
  }

  #serve({ method, url = '', headers: { range } }: IncomingMessage, response: ServerResponse): void {
    const file = basename(url);
    this.requests.push({ method, file, range });
    const bytes = this.files[file];
    const start = this.ignoresRanges ? 0 : Number(range?.match(/\d+/)?.[0] ?? 0);
    if (!bytes || start >= bytes.length) {
      response.writeHead(bytes ? 416 : 404).end();
      return;
    }

    const body = bytes.subarray(start);
    response.writeHead(start ? 206 : 200, { 'content-length': body.length, etag: `"${this.hash ?? sha256(bytes)}"` });
    if (this.fault && method === 'GET' && file === 'model.safetensors') {
      const { fault } = this;
      this.fault = undefined;
      response.write(body.subarray(0, body.length / 2), () => fault === 'break' && response.socket?.end());
    } else response.end(body);
  }
}
