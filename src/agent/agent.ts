// A running agent: conversations side by side, and the turns of each in order.
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Failure, failureOf, MurError, messageOf } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { Files } from '../tools/files.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import { fitCache, Gallery } from '../vision/gallery.ts';
import { turnFailed } from '../vision/picture.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import type { Settings } from './settings.ts';
import { type Asked, Conversations, type StoredTurn } from './store/conversations.ts';
import type { Toolbox } from './toolbox.ts';
import { Turn } from './turn/turn.ts';
import type { TurnEvent, TurnRecord, TurnRequest } from './turn/types.ts';

export interface Submission extends TurnRequest {
  messageId: string;
  contextId?: string;
  /** The caller's folder, for relative paths. */
  cwd?: string;
}

/** What only the running process knows. */
export interface AgentStatus {
  model: string;
  mcp: McpStatus[];
}

/** A turn that is waiting or running. */
export interface LiveTurn {
  turn: StoredTurn;
  events: EventEmitter<{ event: [TurnEvent]; end: [] }>;
  done: Promise<StoredTurn>;
  cancel(): void;
}

export class Agent {
  readonly conversations: Conversations;
  readonly #settings: Settings;
  readonly #log: Log;
  readonly #fits = fitCache();
  readonly #toolbox: Toolbox;
  readonly #live = new Map<string, LiveTurn>();
  /** For each busy conversation, the end of all its turns. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(folder: AgentFolder, settings: Settings, toolbox: Toolbox, log: Log) {
    this.#settings = settings;
    this.#log = log;
    this.#toolbox = toolbox;
    this.conversations = new Conversations(folder);
    this.conversations.tidy();
    for (const turn of this.conversations.unfinished()) {
      this.#finish(turn, failedRecord(turn, { code: 'interrupted', message: 'The agent ended during this turn.' }));
    }
    this.#forgetOld();
  }

  submit(submission: Submission): LiveTurn {
    const contextId = submission.contextId || randomUUID();
    const ahead = this.#queues.get(contextId);
    const turn: StoredTurn = {
      id: randomUUID(),
      contextId,
      state: 'working',
      updatedAt: now(),
      asked: askedIn(submission),
    };
    const events: LiveTurn['events'] = new EventEmitter();
    const stop = new AbortController();
    const full = ahead && this.#live.size - this.#queues.size >= this.#settings.profile.limits.max_queue;
    this.conversations.save(turn);

    // A turn that is canceled while it waits ends at once, but those behind it still wait for those ahead.
    const canceled = new Promise((resolve) => stop.signal.addEventListener('abort', resolve));
    const done = (full ? Promise.reject(this.#queueFull()) : Promise.race([ahead, canceled]))
      .then(() => this.#run(turn, submission, stop.signal, (event) => events.emit('event', event)))
      .catch((error: unknown) => failedRecord(turn, failureOf(error)))
      .then((record) => this.#finish(turn, record))
      .finally(() => {
        this.#live.delete(turn.id);
        events.emit('end');
      });
    const queue = Promise.allSettled([ahead, done]).then(() => {
      if (this.#queues.get(contextId) === queue) this.#queues.delete(contextId);
      this.#forgetOld();
    });
    this.#queues.set(contextId, queue);

    const live = { turn, events, done, cancel: () => stop.abort() };
    this.#live.set(turn.id, live);
    return live;
  }

  get status(): AgentStatus {
    return { model: this.#settings.model.key, mcp: this.#toolbox.statuses };
  }

  live(id: string): LiveTurn | undefined {
    return this.#live.get(id);
  }

  cancelAll(): void {
    for (const live of this.#live.values()) live.cancel();
  }

  async idle(): Promise<void> {
    while (this.#queues.size) await Promise.all(this.#queues.values());
  }

  #run(
    { id, contextId }: StoredTurn,
    submission: Submission,
    signal: AbortSignal,
    onEvent: (event: TurnEvent) => void,
  ): Promise<TurnRecord> {
    const { model, entitlements, system, profile } = this.#settings;
    const history = this.conversations.history(contextId);
    if (!history.length || submission.format) {
      for (const text of model.caveats({ structured: Boolean(submission.format) })) onEvent({ type: 'notice', text });
    }
    for (const { name, fault, tools } of history.length ? [] : this.#toolbox.statuses) {
      if (fault && !tools)
        onEvent({ type: 'notice', text: `The tools of the MCP server "${name}" are missing: ${fault}.` });
    }
    return new Turn(submission, {
      model,
      system,
      history,
      signal,
      onEvent,
      gallery: new Gallery(this.conversations.storeOf(id), this.#fits),
      tools: () => this.#toolbox.tools(),
      files: new Files(entitlements, submission.cwd),
      maxSteps: profile.limits.max_steps,
      timeoutSecs: profile.limits.turn_timeout_secs,
    }).run();
  }

  #finish(turn: StoredTurn, record: TurnRecord): StoredTurn {
    const { error, images } = record;
    const state = !error ? 'completed' : error.code === 'canceled' ? 'canceled' : 'failed';
    const finished: StoredTurn = { ...turn, state, updatedAt: now(), record };
    this.conversations.save(finished);
    const fates = images.map((receipt) => `; ${receipt.name} ${'reason' in receipt ? receipt.reason : receipt.status}`);
    this.#log(`turn ${turn.id} in ${turn.contextId} ${state}${fates.join('')}${error ? `; ${error.message}` : ''}`);
    return finished;
  }

  #forgetOld(): void {
    const { retention } = this.#settings.profile;
    if (retention.days === undefined && retention.max_bytes === undefined) return;
    try {
      const touched = this.conversations.forgetting.beyond(retention);
      if (touched) this.#log(`retention deleted from ${count(touched, 'conversation')}`);
    } catch (error) {
      this.#log(`retention failed: ${messageOf(error)}`);
    }
  }

  #queueFull(): MurError {
    const waiting = count(this.#settings.profile.limits.max_queue, 'turn');
    return new MurError(
      'queue-full',
      `The agent has ${waiting} waiting already.`,
      'Try again later, or raise limits.max_queue in its profile.',
    );
  }
}

function now(): string {
  return new Date().toISOString();
}

function askedIn({ messageId, parts }: Submission): Asked {
  return {
    messageId,
    parts: parts.map((part) => (part.type === 'text' ? { text: part.text } : { filename: part.name })),
  };
}

/** For a turn that did not run to an end of its own. */
function failedRecord({ asked }: StoredTurn, error: Failure): TurnRecord {
  const images = asked.parts.flatMap((part) =>
    'filename' in part ? [turnFailed({ source: 'message', name: part.filename })] : [],
  );
  const usage = { input_tokens: 0, output_tokens: 0 };
  return { text: '', error, images, usage, notices: [], messages: [], bans: [], delivered: false };
}
