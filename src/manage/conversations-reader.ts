// Reads and deletes conversations without starting their agent, which may be unable to start. One that runs is
// asked, and of any other the database is opened.
import { statSync } from 'node:fs';
import type { AgentFolder } from '../agent/folder.ts';
import { daemonOf } from '../agent/lifecycle.ts';
import { interrupted } from '../agent/recorder.ts';
import { Conversations } from '../agent/store/conversations.ts';
import { MurError } from '../base/errors.ts';
import { Unshowable } from '../image/unshowable.ts';
import { inMemory } from '../media/read.ts';
import { readStored } from '../media/store.ts';
import { ConversationsClient } from '../transport/client/conversations.ts';
import type { ConversationList, ConversationQuery, Thread } from '../transport/owner-api.ts';
import { threadOf, withSteps } from '../transport/owner-thread.ts';

export class ConversationsReader extends ConversationsClient {
  readonly #folder: AgentFolder;

  constructor(folder: AgentFolder) {
    super(folder);
    this.#folder = folder;
  }

  override async list(query: ConversationQuery): Promise<ConversationList> {
    if (this.#isRunning()) return super.list(query);
    return this.#fromDisk((stored) => stored.summaries({ ...query, withPosts: false }));
  }

  override async thread(context: string, limit?: number): Promise<Thread> {
    if (this.#isRunning()) return super.thread(context, limit);
    return this.#fromDisk((stored) => {
      const ended = new Map(stored.unfinished().map((turn) => [turn.id, withSteps(interrupted(turn))]));
      const thread = threadOf(stored, context, limit);
      return { ...thread, turns: thread.turns.map((turn) => ended.get(turn.id) ?? turn) };
    });
  }

  override async forget(context: string): Promise<void> {
    if (this.#isRunning()) return super.forget(context);
    this.#fromDisk((stored) => stored.cleanup.conversation(context));
  }

  override async picture(sha256: string): Promise<Buffer> {
    if (this.#isRunning()) return super.picture(sha256);
    try {
      return await inMemory(await readStored(this.#folder.picture(''), sha256));
    } catch (error) {
      throw error instanceof Unshowable ? new MurError('image-withheld', error.message) : error;
    }
  }

  #isRunning(): boolean {
    return daemonOf(this.#folder).pid() !== undefined;
  }

  #fromDisk<Result>(work: (stored: Conversations) => Result): Result {
    const stored = new Conversations(this.#folder);
    try {
      return work(stored);
    } finally {
      stored.close();
    }
  }
}

/** For an agent that does not run. It changes when a conversation is deleted, which empties the log into this file. */
export function revisionOnDisk(folder: AgentFolder): string {
  return String(statSync(folder.file('conversations.db'), { throwIfNoEntry: false })?.mtimeMs ?? '');
}
