// Ollama's own /api/chat: the only one of its APIs through which the size of the context can be set.
import { type Adapter, bearer } from '../../adapter.ts';
import { body } from './request.ts';
import { read } from './stream.ts';

export const ollama: Adapter = { path: () => '/api/chat', headers: bearer, body, framing: 'lines', read };
