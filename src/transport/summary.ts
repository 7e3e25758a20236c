// A turn as `send`, `history` and the webhook give it.
import type { Asked, StoredTurn, TurnState } from '../agent/store/conversations.ts';
import type { Outcome } from '../turn/types.ts';

const NO_USAGE = { input_tokens: 0, output_tokens: 0 };

export interface Finished extends Outcome {
  id: string;
  contextId: string;
  state: TurnState;
  /** The message as the agent took it, without bytes. */
  asked: Asked['parts'];
}

export function finishedOf({ id, contextId, state, asked, record }: StoredTurn): Finished {
  const { text = '', data, images = [], notices = [], usage = NO_USAGE, error } = record ?? {};
  return { id, contextId, state, asked: asked.parts, text, data, images, notices, usage, error };
}

export function summaryOf({
  id,
  contextId,
  state,
  asked,
  text,
  data,
  images,
  usage,
  notices,
  error,
}: Finished): object {
  const parts = asked.map((part) =>
    'text' in part ? { kind: 'text', text: part.text } : { kind: 'file', file: { name: part.filename } },
  );
  const reply = state === 'completed' ? [{ role: 'agent', parts: [{ kind: 'text', text }] }] : [];
  const messages = [{ role: 'user', parts }, ...reply];
  return {
    id,
    contextId,
    state,
    messages,
    text,
    data,
    images,
    usage,
    notices: notices.length ? notices : undefined,
    error,
  };
}
