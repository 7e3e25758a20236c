// A turn, as A2A's tasks and stream events.
import { type Artifact, StreamResponse, Task } from '@a2a-js/sdk';
import type { StoredTurn, TurnState } from '../../agent/store/turn.ts';
import { noticeText } from '../../turn/report/notice.ts';
import { outcomeOf } from '../../turn/report/outcome.ts';
import type { TurnEvent } from '../../turn/types.ts';
import type { StatusMetadata, TaskMetadata } from './metadata.ts';

const STATES = {
  working: 'TASK_STATE_WORKING',
  completed: 'TASK_STATE_COMPLETED',
  failed: 'TASK_STATE_FAILED',
  canceled: 'TASK_STATE_CANCELED',
} as const satisfies Record<TurnState, string>;

const answer = (text: string): { artifactId: string; parts: { text: string }[] } => ({
  artifactId: 'answer',
  parts: [{ text }],
});

export function taskOf(turn: StoredTurn, historyLength?: number, outputs: Artifact[] = []): Task {
  const { id, contextId, state, asked, record } = turn;
  // The user's files appear by name alone: their bytes are never sent back.
  const parts = asked.parts.map((part) =>
    'text' in part ? { text: part.text } : { filename: part.filename, raw: '' },
  );
  const question = { messageId: asked.messageId, taskId: id, contextId, role: 'ROLE_USER', parts };
  const status = statusOf(turn);
  const history = state === 'completed' ? [question, status.message] : [question];
  const text = record?.error ? record.partialText : record?.text;
  const task = Task.fromJSON({
    id,
    contextId,
    status,
    history: historyLength === undefined ? history : history.slice(Math.max(0, history.length - historyLength)),
    artifacts: text === undefined ? [] : [answer(text)],
    metadata: metadataOf(turn),
  });
  return { ...task, artifacts: [...task.artifacts, ...outputs] };
}

/** Turns one turn's events into a stream whose first artifact ends up as the answer. Its pictures follow at the end. */
export class TaskStream {
  readonly #ids: { taskId: string; contextId: string };
  #streamed = '';

  constructor({ id, contextId }: StoredTurn) {
    this.#ids = { taskId: id, contextId };
  }

  *during(event: TurnEvent): Generator<StreamResponse> {
    if (event.type === 'text') {
      yield this.#artifact(event.text, this.#streamed !== '');
    } else if (event.type === 'restart') {
      yield this.#artifact('', false);
    } else {
      // The next text then replaces the remark that came before the call.
      if (event.type === 'tool') this.#streamed = '';
      const metadata: StatusMetadata = {
        event: event.type === 'notice' ? { ...event, text: noticeText(event.notice) } : event,
      };
      yield StreamResponse.fromJSON({ statusUpdate: { ...this.#ids, status: { state: STATES.working }, metadata } });
    }
  }

  *atEnd(turn: StoredTurn, outputs: Artifact[]): Generator<StreamResponse> {
    const { text = '', error } = turn.record ?? {};
    if (!error) {
      yield this.#streamed.trim() === text ? this.#artifact('', true, true) : this.#artifact(text, false, true);
    }
    for (const artifact of outputs) {
      const value = { ...this.#ids, artifact, append: false, lastChunk: true, metadata: undefined };
      yield { payload: { $case: 'artifactUpdate', value } };
    }
    yield StreamResponse.fromJSON({
      statusUpdate: { ...this.#ids, status: statusOf(turn), metadata: metadataOf(turn) },
    });
  }

  #artifact(text: string, append: boolean, lastChunk = false): StreamResponse {
    this.#streamed = append ? this.#streamed + text : text;
    return StreamResponse.fromJSON({ artifactUpdate: { ...this.#ids, artifact: answer(text), append, lastChunk } });
  }
}

function statusOf({ id, contextId, state, updatedAt, record }: StoredTurn): {
  state: string;
  timestamp: string;
  message?: object;
} {
  const parts = record && [{ text: record.error?.message ?? record.text }];
  const message = parts && { messageId: `${id}-reply`, taskId: id, contextId, role: 'ROLE_AGENT', parts };
  return { state: STATES[state], timestamp: updatedAt, message };
}

function metadataOf({ record }: StoredTurn): TaskMetadata | undefined {
  if (!record) return undefined;
  const { text: _, usage, ...rest } = outcomeOf(record);
  return { ...rest, usage: { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens } };
}
