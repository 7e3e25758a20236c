// Stored turns as the chat and the page get them.
import { askedParts } from '../agent/retry.ts';
import type { Conversations } from '../agent/store/conversations.ts';
import type { StoredTurn } from '../agent/store/turn.ts';
import { QuestionOptions } from '../turn/question.ts';
import { stepsOf } from '../turn/report/record-steps.ts';
import type { Thread, TurnSteps } from './owner-api.ts';

export function threadOf(conversations: Conversations, contextId: string, limit?: number): Thread {
  const { turns, hasEarlier } = conversations.thread(contextId, limit);
  const { tables } = conversations;
  return {
    turns: turns.map(withSteps),
    hasEarlier,
    tables: tables.inConversation(contextId),
    corrections: tables.correctionsIn(contextId),
  };
}

export function withSteps(turn: StoredTurn): TurnSteps {
  const { id, asked, record, rowId } = turn;
  const { isRetry = record?.replacesLast, standalone } = asked;
  const { schema, ...options } = QuestionOptions.parse(asked);
  const { data, evidence, error } = record ?? {};
  const steps = record && stepsOf(record);
  return { id, asked: askedParts(turn), steps, isRetry, standalone, rowId, schema, options, data, evidence, error };
}
