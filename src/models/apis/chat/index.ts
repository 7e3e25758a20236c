// OpenAI Chat Completions, as OpenAI and the many compatible servers speak it.
import { type Adapter, bearer } from '../../adapter.ts';
import { body } from './request.ts';
import { read } from './stream.ts';

export const chat: Adapter = {
  path: () => '/chat/completions',
  headers: bearer,
  body,
  framing: 'events',
  read,
};
