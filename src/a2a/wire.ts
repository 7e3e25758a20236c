// What mur adds to A2A, for both ends of the socket. It all travels in `metadata`.
import type { Outcome, TurnEvent } from '../agent/turn/types.ts';
import type { Reason } from '../vision/receipt.ts';

export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
export const MESSAGE_TOO_LARGE = 'The message is over the limit of 64 MiB.';

/** On a message. */
export interface SendOptions {
  /** The folder from which relative paths count. */
  cwd?: string;
  requireImages?: boolean;
  schema?: unknown;
}

/** On a file part that has no bytes, because the sender could not read the file. */
export interface UnsentFile {
  withheld: { reason: Reason; detail: string };
}

/** On a finished task, and on its last status update. */
export type TaskMetadata = Omit<Outcome, 'text'>;

/** On the status updates before that. */
export interface StatusMetadata {
  event: Exclude<TurnEvent, { type: 'text' | 'restart' }>;
}
