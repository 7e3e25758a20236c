// Gemini's generateContent.
import * as z from 'zod';
import type { Adapter, Advice } from '../../adapter.ts';
import { body } from './request.ts';
import { read } from './stream.ts';

const Details = z.object({
  error: z.object({ details: z.array(z.object({ reason: z.string().optional() })) }),
});

function advice(error: unknown): Advice {
  const details = Details.safeParse(error).data?.error.details ?? [];
  // A wrong key is a 400 here.
  return { status: details.some(({ reason }) => reason?.startsWith('API_KEY')) ? 401 : undefined };
}

export const gemini: Adapter = {
  path: (model) => `/v1beta/models/${encodeURIComponent(model.replace(/^models\//, ''))}:streamGenerateContent?alt=sse`,
  headers: (secret) => ({ ...(secret && { 'x-goog-api-key': secret }) }),
  body,
  framing: 'events',
  read,
  advice,
};
