// OpenAI Chat Completions, as OpenAI and the many compatible servers speak it.
import type { Adapter } from '../adapter.ts';
import { body } from './request.ts';
import { read } from './stream.ts';

export const chat: Adapter = {
  path: '/chat/completions',
  headers: (secret) => ({ ...(secret && { authorization: `Bearer ${secret}` }) }),
  body,
  read,
};
