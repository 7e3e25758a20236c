// What OpenAI's two APIs mean by the codes of their errors.
import * as z from 'zod';
import type { Advice } from '../adapter.ts';

const Body = z.object({ error: z.object({ code: z.string() }) });

/** An empty account is a 429 too, but does not pass. */
export function advice(body: unknown): Advice {
  return Body.safeParse(body).data?.error.code === 'insufficient_quota' ? { status: 402 } : {};
}

/** For an error in the middle of a stream, which has no status of its own. */
export function statusOfCode(code: unknown): number {
  if (typeof code === 'number') return code;
  if (code === 'insufficient_quota') return 402;
  if (code === 'rate_limit_exceeded') return 429;
  return /image|invalid|context_length|policy/.test(String(code)) ? 400 : 500;
}
