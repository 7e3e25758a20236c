// A turn as the database holds it.
import type { Selection } from '../../media/picture.ts';
import type { Provenance } from '../../media/provenance.ts';
import type { QuestionOptions } from '../../turn/question.ts';
import type { TurnRecord } from '../../turn/types.ts';

export type TurnState = 'working' | 'completed' | 'failed' | 'canceled';

/** The user's message without its bytes, and all that it takes to ask it again. */
export interface Asked extends QuestionOptions {
  messageId: string;
  parts: AskedPart[];
  cwd?: string;
  requireImages?: boolean;
  isRetry?: boolean;
  standalone?: boolean;
  event?: EventFacts;
}

/** What puts a turn on the timeline. */
export interface EventFacts {
  watch: string;
  source: 'camera' | 'folder' | 'post';
  /** ISO 8601. */
  at: string;
  file?: string;
  /** Stands for the file's content. */
  key?: string;
}

export type AskedPart =
  /** Earlier versions stored an attached text file as text, with its name in `textFile`. */
  | { text: string; nameless?: string; textFile?: string }
  /** `sha256` names the stored bytes, if they came with the message. An original has no `provenance`. */
  | { filename: string; sha256?: string; view?: Selection; provenance?: Provenance };

export interface StoredTurn {
  id: string;
  contextId: string;
  state: TurnState;
  /** ISO 8601. */
  updatedAt: string;
  asked: Asked;
  /** The row that it asks about: one of a table, or one that only holds the corrections of a single answer. */
  rowId?: string;
  /** While it is working, only `unfinished` gives this: the last draft. */
  record?: TurnRecord;
}
