// Short questions to a server that may be down, slow, or no model server at all.
import * as z from 'zod';
import { networkCause, requestJson } from '../../base/http.ts';
import { parseJson } from '../../base/text.ts';

const PATIENCE_MS = 2000;
/** The longest real list, OpenRouter's, has about 1 MB. */
const MAX_BODY_BYTES = 16_000_000;

export interface Server {
  /** The address without its `/v1`. */
  root: string;
  headers: Record<string, string>;
  signal?: AbortSignal;
}

export type Fault =
  | { reason: 'unreachable'; cause: string }
  | { reason: 'timeout' }
  | { reason: 'unauthorized' | 'no-list'; status: number };

export type Answer<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: Fault };

export function rootOf(url: string): string {
  return url.replace(/\/+$/, '').replace(/\/v1$/, '');
}

/** A GET, or with `body` a POST. Throws only when the caller's signal aborts. */
export async function ask<Value>(
  { root, headers, signal }: Server,
  path: string,
  shape: z.ZodType<Value>,
  body?: unknown,
): Promise<Answer<Value>> {
  const timeout = AbortSignal.timeout(PATIENCE_MS);
  try {
    const endpoint = { url: new URL(root + path), headers };
    const response = await requestJson(endpoint, body, signal ? AbortSignal.any([signal, timeout]) : timeout);
    const status = response.statusCode ?? 0;
    const text = await boundedText(response);
    // To Gemini a wrong key is a 400.
    const isKeyRefused = status === 401 || status === 403 || (status === 400 && text.includes('API_KEY'));
    if (isKeyRefused) return { fault: { reason: 'unauthorized', status } };
    const parsed = shape.safeParse(parseJson(text));
    return status === 200 && parsed.success ? { value: parsed.data } : { fault: { reason: 'no-list', status } };
  } catch (error) {
    signal?.throwIfAborted();
    return { fault: timeout.aborted ? { reason: 'timeout' } : { reason: 'unreachable', cause: networkCause(error) } };
  }
}

/** Empty for a body that is too long. */
export async function boundedText(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body) {
    length += chunk.length;
    if (length > MAX_BODY_BYTES) return '';
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** A name is shown in a menu and in commands to copy, so it must be one plain line. */
export const ModelName = z.string().regex(/^[^\p{C}\p{Zl}\p{Zp}]{1,300}$/u);

/** A list in which an odd item costs only itself. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(z.unknown()).transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []));
}

/** A field that may be missing, or of another shape on another server. */
export function maybe<Value>(field: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return field.optional().catch(undefined);
}
