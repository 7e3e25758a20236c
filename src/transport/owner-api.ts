// What an agent tells its owner's chat and page. Both ends come in one package, so none of it is public.
// A list is a field of an object, so that a cursor can stand beside it. A context id is any text, so it goes in the query.
import type { AskedPart, Summary } from '../agent/store/conversations.ts';
import type { Step } from '../turn/report/steps.ts';

export type { AskedPart, Summary };

export interface TurnSteps {
  id: string;
  asked: AskedPart[];
  /** Absent while it runs. */
  steps?: Step[];
}

export interface Question {
  contextId: string;
  asked: AskedPart[];
}

/** `GET /conversations?limit`, the most recent first. */
export interface ConversationList {
  conversations: Summary[];
}

/** `GET /turns?context&limit`: the last turns of a conversation, in order. */
export interface TurnList {
  turns: TurnSteps[];
}

/** `GET /questions?limit`: what was last asked in any conversation, the newest first. */
export interface QuestionList {
  questions: Question[];
}
