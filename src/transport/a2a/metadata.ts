// What mur adds to A2A, for both ends of the socket. It all travels in `metadata`.

import type { Reason } from '../../image/unshowable.ts';
import type { Selection } from '../../media/picture.ts';
import type { QuestionOptions } from '../../turn/question.ts';
import type { Outcome } from '../../turn/report/outcome.ts';
import type { TurnEvent } from '../../turn/types.ts';

/** On a message. */
export interface MessageMetadata extends QuestionOptions {
  /** The folder from which relative paths count. */
  cwd?: string;
  requireImages?: boolean;
  /** Ask the conversation's last question again. The message then has no parts. */
  retry?: boolean;
  /** The message takes the place of the conversation's last question, in all later prompts. */
  replace?: boolean;
  /** The model gets none of the conversation's earlier turns. */
  standalone?: boolean;
  /** For locked PDFs. The agent holds them in memory, for this conversation alone. */
  passwords?: readonly string[];
  /** The agents that asked one another on the way here. */
  via?: string[];
}

/** On a file part. */
export interface FileMetadata {
  /** The part has no bytes, because the sender could not read the file. */
  withheld?: { reason: Reason; detail: string };
  view?: Selection;
  /** Another agent drew it. A sender can only make masking stricter, so no other provenance is taken. */
  provenance?: 'unmasked-drawing';
}

/** On a finished task, and on its last status update. */
export interface TaskMetadata extends Omit<Outcome, 'text' | 'usage'> {
  /** A2A wants its own case throughout. */
  usage: { inputTokens: number; outputTokens: number };
}

/** On the status updates before that. */
export interface StatusMetadata {
  /** A notice comes with its words in `text`. */
  event: Exclude<TurnEvent, { type: 'text' | 'restart' }> & { text?: string };
}
