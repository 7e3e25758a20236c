// What an agent tells its owner's chat and page. Both ends come in one package, so none of it is public.
// A list is a field of an object, so that a cursor can stand beside it. A context id is any text, so it goes in the query.

import type { Summary } from '../agent/store/conversations.ts';
import type { Correction, Corrections, RowName, StoredTable, TableQuestion } from '../agent/store/table-format.ts';
import type { AskedPart } from '../agent/store/turn.ts';
import type { TimelineItem } from '../agent/timeline-item.ts';
import type { WatchStatus } from '../agent/watch-entry.ts';
import type { Failure } from '../base/errors.ts';
import type { Evidence } from '../extract/result.ts';
import type { QuestionOptions } from '../turn/question.ts';
import type { Step } from '../turn/report/steps.ts';

export type { AskedPart, Correction, Corrections, RowName, StoredTable, Summary, TableQuestion };

export interface TurnSteps {
  id: string;
  asked: AskedPart[];
  /** Absent while it runs. */
  steps?: Step[];
  /** Whether the turn replaces the one before it. */
  isRetry?: boolean;
  /** The model got none of the earlier turns. */
  standalone?: boolean;
  /** The row that it asks about. A turn that has none is its own row, under its own id. */
  rowId?: string;
  /** What the answer must fit, and the answer as data. */
  schema?: unknown;
  data?: unknown;
  evidence?: Evidence;
  /** The question's other options. */
  options?: Omit<QuestionOptions, 'schema'>;
  error?: Failure;
}

export interface LastQuestion {
  contextId: string;
  asked: AskedPart[];
}

export interface ConversationQuery {
  /** All of them must be in one turn's question, file names or answer. */
  words?: string;
  offset?: number;
  limit: number;
}

/** `GET /conversations?words&offset&limit`, the most recent first. */
export interface ConversationList {
  conversations: Summary[];
  /** On all pages. Past the last page it is 0. */
  total: number;
}

/** `GET /turns?context&limit`: the last turns of a conversation, in order. */
export interface TurnList {
  turns: TurnSteps[];
}

/** `GET /thread?context&limit`: a conversation as the page draws it. `limit` counts the turns outside its tables. */
export interface Thread {
  /** In order. Of a table's row, only the first turn, the last, and the last answer. */
  turns: TurnSteps[];
  hasEarlier: boolean;
  tables: StoredTable[];
  /** By the id of their row. */
  corrections: Record<string, Corrections>;
}

/** `GET /questions?limit`: what was last asked in any conversation, the newest first. */
export interface QuestionList {
  questions: LastQuestion[];
}

export interface TimelinePage {
  /** The oldest first. `pictures` has the hashes of an event's originals. */
  items: (TimelineItem & { pictures: string[] })[];
  hasEarlier: boolean;
  watches: WatchStatus[];
}
