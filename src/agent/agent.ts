// A running agent: conversations side by side, and the turns of each in order.
import { randomUUID } from 'node:crypto';
import { type Failure, failureOf, MurError, messageOf } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { collectPiledGarbage } from '../base/memory.ts';
import { Downloads } from '../tools/download.ts';
import { Files } from '../tools/files.ts';
import { whyNotFetchable } from '../tools/hosts.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import type { Tool } from '../tools/tool.ts';
import { Gallery, Workshop } from '../vision/gallery.ts';
import { turnFailed } from '../vision/picture.ts';
import { Broadcast } from './broadcast.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import { Queue } from './queue.ts';
import type { Settings } from './settings.ts';
import { Conversations, type StoredTurn } from './store/conversations.ts';
import { askedIn, requestOf, type Submission } from './submission.ts';
import type { Toolbox } from './toolbox.ts';
import { Turn } from './turn/turn.ts';
import type { TurnEvent, TurnRecord, TurnRequest } from './turn/types.ts';

/** A stored turn is larger than its part of a prompt, so this much holds all that could fit. */
const RECORD_BYTES_A_TOKEN = 8;
/** A small model may be asked about a picture by its name long after that has left its context. */
const MIN_REMEMBERED_TOKENS = 100_000;

/** What only the running process knows. */
export interface AgentStatus {
  model: string;
  mcp: McpStatus[];
}

/** A turn that is waiting or running. */
export interface LiveTurn {
  turn: StoredTurn;
  events: Broadcast;
  done: Promise<StoredTurn>;
  cancel(): void;
}

export class Agent {
  readonly conversations: Conversations;
  readonly #settings: Settings;
  readonly #log: Log;
  readonly #workshop = new Workshop();
  readonly #toolbox: Toolbox;
  readonly #live = new Map<string, LiveTurn>();
  readonly #queue: Queue;
  readonly #name: string;
  /** Turns that have ended and could not be written, as on a full disk. */
  readonly #unsaved = new Set<StoredTurn>();
  #stopping = false;

  constructor(folder: AgentFolder, settings: Settings, toolbox: Toolbox, log: Log) {
    this.#settings = settings;
    this.#log = log;
    this.#name = folder.name;
    this.#queue = new Queue(settings.profile.limits.max_queue);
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
    const turn: StoredTurn = {
      id: randomUUID(),
      contextId,
      state: 'working',
      updatedAt: now(),
      asked: askedIn(submission),
    };
    const events = new Broadcast();
    const stop = new AbortController();
    const { signal } = stop;
    let isStored = false;
    const fail = (error: unknown): StoredTurn => {
      const record = failedRecord(turn, failureOf(error));
      // What the disk would not take at its start is not kept in memory either.
      return isStored ? this.#finish(turn, record) : { ...turn, state: 'failed', record };
    };

    const enqueue = async (): Promise<StoredTurn> => {
      this.#saveEnded();
      this.conversations.save(turn);
      isStored = true;
      if (this.#queue.isFullFor(contextId)) throw this.#queueFull();
      const work = this.#workOf(turn, submission, signal, events.send);
      return this.#queue.add(contextId, signal, () => work().then((record) => this.#finish(turn, record), fail));
    };
    const ended = enqueue().catch(fail);
    if (this.#stopping) stop.abort();
    const done = ended.finally(() => {
      this.#live.delete(turn.id);
      events.end();
      this.#forgetOld();
      // Not before the answer is on its way.
      setImmediate(collectPiledGarbage);
    });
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

  /** Also those that are still arriving. */
  cancelAll(): void {
    this.#stopping = true;
    for (const live of this.#live.values()) live.cancel();
  }

  async idle(): Promise<void> {
    await this.#queue.idle();
    this.#saveEnded();
  }

  /** Takes the message in now, and gives what runs its turn later. */
  #workOf(
    { id, contextId }: StoredTurn,
    submission: Submission,
    signal: AbortSignal,
    onEvent: (event: TurnEvent) => void,
  ): () => Promise<TurnRecord> {
    const { model, entitlements, system, profile } = this.#settings;
    const gallery = new Gallery(this.conversations.storeOf(id), this.#workshop);
    const files = new Files(entitlements, submission.cwd);
    const hosts = profile.entitlements.network.outbound;
    const downloads = new Downloads((url) => whyNotFetchable(url, hosts, this.#name), signal);
    const request = requestOf(submission, gallery, files, downloads);
    const { max_steps: maxSteps, turn_timeout_secs: timeoutSecs } = profile.limits;
    const tools = (): Promise<Tool[]> => this.#toolbox.tools();

    return async () => {
      const { history, older } = this.conversations.history(
        contextId,
        RECORD_BYTES_A_TOKEN * Math.max(model.traits.contextWindow, MIN_REMEMBERED_TOKENS),
      );
      if (!history.length || request.format)
        for (const text of this.#caveats(request)) onEvent({ type: 'notice', text });
      return new Turn(request, {
        model,
        system,
        history,
        older,
        signal,
        onEvent,
        gallery,
        tools,
        files,
        maxSteps,
        timeoutSecs,
      }).run();
    };
  }

  #caveats({ format }: TurnRequest): string[] {
    const lost = this.#toolbox.statuses.filter(({ fault, tools }) => fault && !tools);
    return [
      ...this.#settings.model.caveats({ structured: Boolean(format) }),
      ...lost.map(({ name, fault }) => `The tools of the MCP server "${name}" are missing: ${fault}.`),
    ];
  }

  #finish(turn: StoredTurn, record: TurnRecord): StoredTurn {
    const { error, images } = record;
    const state = !error ? 'completed' : error.code === 'canceled' ? 'canceled' : 'failed';
    const finished: StoredTurn = { ...turn, state, updatedAt: now(), record };
    this.#unsaved.add(finished);
    const fault = this.#saveEnded();
    const fates = images.map((receipt) => `; ${receipt.name} ${'reason' in receipt ? receipt.reason : receipt.status}`);
    this.#log(`turn ${turn.id} in ${turn.contextId} ${state}${fates.join('')}${error ? `; ${error.message}` : ''}`);
    if (!fault || error) return finished;
    const notice = `This turn is not stored yet, and is lost if the agent ends before it can be. ${fault.message}`;
    return { ...finished, record: { ...record, notices: [...record.notices, notice] } };
  }

  #saveEnded(): Failure | undefined {
    try {
      for (const turn of this.#unsaved) {
        this.conversations.save(turn);
        this.#unsaved.delete(turn);
      }
      return undefined;
    } catch (error) {
      this.#log(`cannot store a turn: ${messageOf(error)}`);
      return failureOf(error);
    }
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

/** For a turn that did not run to an end of its own. */
function failedRecord({ asked }: StoredTurn, error: Failure): TurnRecord {
  const images = asked.parts.flatMap((part) =>
    'filename' in part ? [turnFailed({ source: 'message', name: part.filename })] : [],
  );
  const usage = { input_tokens: 0, output_tokens: 0 };
  return { text: '', error, images, usage, notices: [], messages: [], bans: [], delivered: false };
}
