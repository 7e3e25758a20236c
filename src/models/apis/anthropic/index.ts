// Anthropic Messages.
import type { Adapter } from '../../adapter.ts';
import { body } from './request.ts';
import { read } from './stream.ts';

export const anthropic: Adapter = {
  path: () => '/v1/messages',
  headers: (secret) => ({ 'anthropic-version': '2023-06-01', ...(secret && { 'x-api-key': secret }) }),
  body,
  framing: 'events',
  read,
  bindsReasoning: true,
};
