// OpenAI Responses, without storing anything on the server.
import { type Adapter, bearer } from '../../adapter.ts';
import { body } from './request.ts';
import { read } from './stream.ts';

export const responses: Adapter = { path: () => '/responses', headers: bearer, body, framing: 'events', read };
