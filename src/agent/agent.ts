// A running agent: conversations side by side, and the turns of each in order.
import { randomUUID } from 'node:crypto';
import { Downloads } from '../access/download.ts';
import { Files } from '../access/files.ts';
import { whyNotFetchable } from '../access/hosts.ts';
import { failureOf, MurError } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { collectPiledGarbage } from '../base/memory.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import type { Tool } from '../tools/tool.ts';
import { Turn } from '../turn/turn.ts';
import type { TurnEvent, TurnRecord, TurnRequest } from '../turn/types.ts';
import { FitCache, ImageLoader } from '../vision/image-loader.ts';
import { Broadcast } from './broadcast.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import { Queue } from './queue.ts';
import { Recorder } from './recorder.ts';
import type { Settings } from './settings.ts';
import { Conversations, type StoredTurn } from './store/conversations.ts';
import { askedIn, requestOf, type Submission } from './submission.ts';
import type { Toolbox } from './toolbox.ts';

/** How much history to read for each token of context. It is generous, since a record is larger than its prompt. */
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
  readonly #recorder: Recorder;
  readonly #fitCache = new FitCache();
  readonly #toolbox: Toolbox;
  readonly #live = new Map<string, LiveTurn>();
  readonly #queue: Queue;
  readonly #name: string;
  #stopping = false;

  constructor(folder: AgentFolder, settings: Settings, toolbox: Toolbox, log: Log) {
    this.#settings = settings;
    this.#name = folder.name;
    this.#queue = new Queue(settings.profile.limits.max_queue);
    this.#toolbox = toolbox;
    this.conversations = new Conversations(folder);
    this.#recorder = new Recorder(this.conversations, settings.profile.retention, log);
  }

  submit(submission: Submission): LiveTurn {
    const turn = this.#recorder.begin(submission.contextId || randomUUID(), askedIn(submission));
    const events = new Broadcast();
    const stop = new AbortController();
    const done = this.#take(turn, submission, stop.signal, events.send).finally(() => {
      this.#live.delete(turn.id);
      events.end();
      this.#recorder.forgetOld();
      // Not before the answer is on its way.
      setImmediate(collectPiledGarbage);
    });
    const live = { turn, events, done, cancel: () => stop.abort() };
    this.#live.set(turn.id, live);
    if (this.#stopping) live.cancel();
    return live;
  }

  get status(): AgentStatus {
    return { model: this.#settings.model.key, mcp: this.#toolbox.statuses };
  }

  live(id: string): LiveTurn | undefined {
    return this.#live.get(id);
  }

  /** Cancels every turn, and any that is submitted from now on. */
  cancelAll(): void {
    this.#stopping = true;
    for (const live of this.#live.values()) live.cancel();
  }

  async idle(): Promise<void> {
    await this.#queue.idle();
    this.#recorder.catchUp();
  }

  /** Never throws. A turn is recorded before the next of its conversation starts. */
  async #take(
    turn: StoredTurn,
    submission: Submission,
    signal: AbortSignal,
    onEvent: (event: TurnEvent) => void,
  ): Promise<StoredTurn> {
    if (turn.record) return turn;
    const fail = (error: unknown): StoredTurn => this.#recorder.fail(turn, failureOf(error));
    try {
      if (this.#queue.isFullFor(turn.contextId)) throw this.#queueFull();
      const work = this.#workOf(turn, submission, signal, onEvent);
      return this.#queue.add(turn.contextId, signal, () =>
        work().then((record) => this.#recorder.finish(turn, record), fail),
      );
    } catch (error) {
      return fail(error);
    }
  }

  /** Takes the message in now, and gives what runs its turn later. */
  #workOf(
    { id, contextId }: StoredTurn,
    submission: Submission,
    signal: AbortSignal,
    onEvent: (event: TurnEvent) => void,
  ): () => Promise<TurnRecord> {
    const { model, entitlements, system, profile } = this.#settings;
    const loader = new ImageLoader(this.conversations.storeOf(id), this.#fitCache);
    const files = new Files(entitlements, submission.cwd);
    const hosts = profile.entitlements.network.outbound;
    const downloads = new Downloads((url) => whyNotFetchable(url, hosts, this.#name), signal);
    const request = requestOf(submission, loader, files, downloads);
    const { max_steps: maxSteps, turn_timeout_secs: timeoutSecs } = profile.limits;
    const tools = (): Promise<Tool[]> => this.#toolbox.tools();

    return async () => {
      const { history, older } = this.conversations.history(
        contextId,
        RECORD_BYTES_A_TOKEN * Math.max(model.traits.contextWindow, MIN_REMEMBERED_TOKENS),
      );
      if (!history.length || request.format) {
        for (const text of this.#caveats(request)) onEvent({ type: 'notice', text });
      }
      return new Turn(request, {
        model,
        system,
        history,
        older,
        signal,
        onEvent,
        loader,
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

  #queueFull(): MurError {
    const waiting = count(this.#settings.profile.limits.max_queue, 'turn');
    return new MurError(
      'queue-full',
      `The agent has ${waiting} waiting already.`,
      'Try again later, or raise limits.max_queue in its profile.',
    );
  }
}
