// Our HTTP client in the shape of `fetch`, for libraries that take one. It follows no redirect.
import { Readable } from 'node:stream';
import { request } from './http.ts';

const WITHOUT_BODY = [204, 205, 304];

export async function fetchOnce(input: string | URL, init: RequestInit = {}): Promise<Response> {
  const asked = new Request(input, { ...init, signal: null });
  const incoming = await request(
    { url: new URL(input), headers: Object.fromEntries(asked.headers) },
    {
      method: asked.method,
      body: asked.body ? [Buffer.from(await asked.arrayBuffer())] : [],
      signal: init.signal ?? undefined,
    },
  );
  const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  if (!WITHOUT_BODY.includes(status)) return new Response(Readable.toWeb(incoming), { status, statusText, headers });
  incoming.resume();
  return new Response(null, { status, statusText, headers });
}
