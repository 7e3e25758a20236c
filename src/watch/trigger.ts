// A source of events. It only yields: the watch removes repeats, asks, stores and tells.
import type { WatchEntry } from '../agent/watch-entry.ts';
import type { Attachment } from '../turn/types.ts';

export interface Occurrence {
  at: Date;
  files: Attachment[];
  file?: FoundFile;
}

export interface FoundFile {
  path: string;
  /** Stands for its content. */
  key: string;
  /** Stands for this content at this path. */
  version: string;
  /** False once it has been moved or changed. The trigger then finds it anew. */
  isCurrent(): boolean;
}

export interface TriggerContext {
  signal: AbortSignal;
  /** To be called whenever the source is seen to work. `pendingSince` is the start of an event not yet yielded. */
  onWatching(pendingSince?: Date): void;
  /** In place of `onWatching`, while a part of the source fails. That is a gap, though events still come. */
  onFault(reason: string): void;
  /** Whether a file's `version` has been dealt with, so that it need not be read again. */
  hasSeen(version: string): boolean;
  /** Keeps a key for `hasSeen`, until the watch is added anew. */
  markSeen(key: string): void;
  /** How many pictures of one event the model takes. */
  maxPictures: number;
}

export interface Trigger {
  /** Throws when the source fails. The watch then records a gap, and calls it again. */
  events(context: TriggerContext): AsyncIterable<Occurrence>;
  /** Tries the source once, and gives a camera's picture. Throws `NoAnswer` where it may only be down for now. */
  probe(signal: AbortSignal): Promise<Buffer | undefined>;
  /** The keys and versions of what is there already. */
  existing?(): Promise<string[]>;
}

export interface TriggerKind {
  source: 'folder' | 'camera';
  accepts(source: string): boolean;
  /** `source` is the entry's, or the secret that it refers to. */
  open(source: string, entry: WatchEntry): Promise<Trigger>;
}

/** The source did not answer, as against answering wrongly. */
export class NoAnswer extends Error {}
