// A turn as `send`, `history` and the webhook give it.
import type { Asked, StoredTurn, TurnState } from '../agent/store/turn.ts';
import { NO_USAGE } from '../models/adapter.ts';
import { type Outcome, outcomeOf } from '../turn/report/outcome.ts';

const NOTHING_YET: Outcome = { text: '', images: [], notices: [], usage: NO_USAGE };

export interface Finished extends Outcome {
  id: string;
  contextId: string;
  state: TurnState;
  /** The message as the agent took it, without bytes. */
  asked: Asked['parts'];
}

export function finishedOf({ id, contextId, state, asked, record }: StoredTurn): Finished {
  return { id, contextId, state, asked: asked.parts, ...(record ? outcomeOf(record) : NOTHING_YET) };
}

export function summaryOf({ id, contextId, state, asked, usage, notices, error, ...outcome }: Finished): object {
  const parts = asked.map((part) =>
    'text' in part ? { kind: 'text', text: part.text } : { kind: 'file', file: { name: part.filename } },
  );
  const reply = state === 'completed' ? [{ role: 'agent', parts: [{ kind: 'text', text: outcome.text }] }] : [];
  const messages = [{ role: 'user', parts }, ...reply];
  return { id, contextId, state, messages, ...outcome, usage, notices: notices.length ? notices : undefined, error };
}
