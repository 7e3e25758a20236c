// A running agent: conversations side by side, and the turns of each in order.

import { randomUUID } from 'node:crypto';
import { Downloads } from '../access/download.ts';
import { Files } from '../access/files.ts';
import { whyNotFetchable } from '../access/hosts.ts';
import { failureOf, MurError } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { collectPiledGarbage } from '../base/memory.ts';
import type { FileContent } from '../media/disk-file.ts';
import { FitCache, ImageLoader } from '../media/image-loader.ts';
import type { Output } from '../media/output.ts';
import { inMemory } from '../media/read.ts';
import type { Model } from '../models/model.ts';
import { textCache } from '../text/cache.ts';
import type { McpStatus } from '../tools/mcp/server.ts';
import { cancellationOf } from '../turn/deadline.ts';
import { checkNotDenied } from '../turn/input/denied.ts';
import { modelNotices } from '../turn/report/model-notices.ts';
import type { Notice } from '../turn/report/notice.ts';
import { runTurn } from '../turn/turn.ts';
import type { RequestPart, TurnEvent, TurnRequest, TurnSetting } from '../turn/types.ts';
import { Broadcast } from './broadcast.ts';
import { CurrentModel } from './current-model.ts';
import { Draft } from './draft.ts';
import type { AgentFolder } from './folder.ts';
import type { Log } from './log.ts';
import { Queue } from './queue.ts';
import { Recorder } from './recorder.ts';
import { retryOf, storedParts } from './retry.ts';
import { type Settings, withCurrentPaths } from './settings.ts';
import { CAMERA_RETENTION } from './store/cleanup.ts';
import { Conversations } from './store/conversations.ts';
import { erasedWarning } from './store/lost.ts';
import type { StoredTurn } from './store/turn.ts';
import { askedIn, type Submission, spoolParts } from './submission.ts';
import type { Toolbox } from './toolbox.ts';
import { Unlocked, withoutProtectedText } from './unlocked.ts';
import type { WatchStatus } from './watch-entry.ts';

/** How much history to read for each token of context. It is generous, since a record is larger than its prompt. */
const RECORD_BYTES_A_TOKEN = 8;
/** A small model may be asked about a picture by its name long after that has left its context. */
const MIN_REMEMBERED_TOKENS = 100_000;

const STOPPED = new MurError('canceled', 'The agent was stopped during this turn.');

/** What only the running process knows. */
export interface AgentStatus {
  model: string;
  /** Where the model's server is. The agent's environment may differ from that of the command that asks. */
  address?: string;
  /** A line for each address that comes from the agent's environment. */
  envAddresses?: string[];
  mcp: McpStatus[];
  watches?: WatchStatus[];
  /** The unknown keys of its settings, and a lost database. */
  warnings: string[];
  /** Changes when a turn begins, ends or is deleted, and when a table changes. */
  revision?: string;
}

/** A turn that is waiting or running. */
export interface LiveTurn {
  turn: StoredTurn;
  events: Broadcast;
  done: Promise<StoredTurn>;
  cancel(reason?: MurError): void;
}

export class Agent {
  readonly conversations: Conversations;
  readonly unlocked = new Unlocked();
  /** Set by its watches, if it has any. */
  watchStatuses?: () => WatchStatus[];
  #settings: Settings;
  readonly #current: CurrentModel;
  readonly #recorder: Recorder;
  readonly #fitCache = new FitCache();
  readonly #toolbox: Toolbox;
  readonly #live = new Map<string, LiveTurn>();
  readonly #queue: Queue;
  readonly #folder: AgentFolder;
  /** Warns of a lost database even if retention deleted its pictures at the start. */
  readonly #erasedLosses: string[];
  #stopping = false;

  constructor(folder: AgentFolder, settings: Settings, toolbox: Toolbox, log: Log) {
    this.#settings = settings;
    this.#current = new CurrentModel(settings.model, folder.name);
    this.#folder = folder;
    this.#queue = new Queue(settings.profile.limits.max_queue);
    this.#toolbox = toolbox;
    this.conversations = new Conversations(folder);
    this.#recorder = new Recorder(this.conversations, settings.profile.retention, log);
    for (const turn of this.#recorder.endInterrupted()) {
      if (!turn.record?.messages.length && !isTableTurn(turn) && !isWatchTurn(turn)) this.#readLate(turn);
    }
    this.#recorder.resumeTimeline(settings.profile.watches.map(({ id }) => id));
    const losses = this.conversations.warnings();
    for (const loss of losses) log(loss);
    this.#recorder.forgetOld();
    const isErased = losses.length > 0 && !this.conversations.warnings().length;
    this.#erasedLosses = isErased ? [erasedWarning(folder)] : [];
  }

  /** Throws a `usage` error for a retry with nothing to ask again. */
  async submit(sent: Submission): Promise<LiveTurn> {
    const contextId = sent.contextId || randomUUID();
    // A conversation may have been deleted from outside, and its id taken again.
    if (this.unlocked.passwordsOf(contextId).length && !this.conversations.last(contextId))
      this.unlocked.forget(contextId);
    this.unlocked.add(contextId, sent.passwords ?? []);
    const repeats = sent.isRetry && !sent.parts.length;
    const last = repeats ? this.conversations.last(contextId) : undefined;
    const submission = repeats ? await retryOf(last, sent, this.#loaderFor({ id: last?.id ?? '', contextId })) : sent;
    const turn = this.#recorder.begin(contextId, askedIn(submission), submission.rowId, submission.turnId);
    const events = new Broadcast();
    const stop = new AbortController();
    const done = this.#take(turn, submission, stop.signal, events.send).finally(() => {
      this.#live.delete(turn.id);
      events.end();
      this.#recorder.forgetOld();
      // Collect only after the answer has been sent.
      setImmediate(collectPiledGarbage);
    });
    const live = { turn, events, done, cancel: (reason?: MurError) => stop.abort(reason) };
    this.#live.set(turn.id, live);
    if (this.#stopping) live.cancel(STOPPED);
    return live;
  }

  get status(): AgentStatus {
    const warnings = [...this.#settings.warnings, ...this.#erasedLosses, ...this.conversations.warnings()];
    const { revision } = this.conversations;
    const { key, address, envAddresses } = this.#current.model;
    return {
      model: key,
      address,
      envAddresses,
      mcp: this.#toolbox.statuses,
      watches: this.watchStatuses?.(),
      warnings,
      revision,
    };
  }

  get model(): Model {
    return this.#current.model;
  }

  get isStopping(): boolean {
    return this.#stopping;
  }

  /** Throws while a turn that has ended cannot be stored. */
  saveEnded(): void {
    const fault = this.#recorder.catchUp();
    if (fault) throw new MurError(fault.code, fault.message);
  }

  /** Deletes what retention says. The end of each turn does so too. */
  forgetOld(): void {
    this.#recorder.forgetOld();
  }

  /** Reads from the profile again which paths may be read. They hold from the next turn. */
  async reloadPaths(): Promise<void> {
    this.#settings = await withCurrentPaths(this.#settings, this.#folder);
  }

  live(id: string): LiveTurn | undefined {
    return this.#live.get(id);
  }

  /** The turns that are waiting or running, in the order in which they came. */
  get liveTurns(): LiveTurn[] {
    return [...this.#live.values()];
  }

  /** A stored question's parts, to ask it again. */
  partsOf(turn: StoredTurn): RequestPart[] {
    return storedParts(turn, this.#loaderFor(turn));
  }

  /** An original, or what a model was sent. Throws `Unshowable` when it is gone. */
  async picture(sha256: string): Promise<FileContent> {
    return this.#fitCache.protectedImages.get(sha256) ?? this.conversations.picture(sha256);
  }

  /** The bytes of a picture of this turn's reply. Throws `Unshowable` when it is gone, or its file is denied by now. */
  async output({ record }: StoredTurn, { sha256 }: Output): Promise<Buffer> {
    checkNotDenied(sha256, record?.messages ?? [], new Files(this.#settings.entitlements));
    return inMemory(await this.picture(sha256));
  }

  /** Cancels every turn, and any that is submitted from now on. */
  cancelAll(): void {
    this.#stopping = true;
    for (const live of this.#live.values()) live.cancel(STOPPED);
  }

  async idle(): Promise<void> {
    await this.#queue.idle();
    this.#recorder.catchUp();
  }

  /** Never throws. A turn is recorded before the next of its conversation starts. */
  async #take(
    begun: StoredTurn,
    submission: Submission,
    signal: AbortSignal,
    send: (event: TurnEvent) => void,
  ): Promise<StoredTurn> {
    if (begun.record) return begun;
    try {
      // A table's files wait on disk, and it has a limit of its own. So has a watch.
      const exempt = isTableTurn(begun) || isWatchTurn(begun);
      if (!exempt && this.#queue.isFullFor(begun.contextId)) throw this.#queueFull();
      const setting = this.#settingFor(begun, signal);
      const hosts = this.#settings.profile.entitlements.network.outbound;
      const downloads = new Downloads((url) => whyNotFetchable(url, hosts, this.#folder.name), signal);
      const { parts, asked } = spoolParts(submission, { ...setting, downloads });
      const turn = { ...begun, asked: { ...begun.asked, parts: asked } };
      if (asked.some((part) => 'sha256' in part)) this.#recorder.update(turn);
      const run = (): Promise<StoredTurn> => this.#run(turn, { ...submission, parts }, setting, send);
      return this.#queue.add(turn.contextId, signal, run, { exempt });
    } catch (error) {
      return this.#recorder.fail(begun, failureOf(error));
    }
  }

  async #run(
    turn: StoredTurn,
    request: TurnRequest & Pick<Submission, 'reach'>,
    setting: TurnSetting,
    send: (event: TurnEvent) => void,
  ): Promise<StoredTurn> {
    const hasPasswords = setting.loader.passwords.length > 0;
    const draft = new Draft(
      (record) => this.#recorder.update({ ...turn, record: hasPasswords ? withoutProtectedText(record) : record }),
      send,
    );
    try {
      // Stopping a table must not decode each file that is still waiting.
      if (setting.signal?.aborted && isTableTurn(turn)) {
        await setting.loader.store.flush();
        throw cancellationOf(setting.signal.reason);
      }
      const model = await this.#current.forTurn();
      const tokens = Math.max(model.capabilities.traits.contextWindow, MIN_REMEMBERED_TOKENS);
      const earlier = turn.asked.standalone
        ? { history: [] }
        : this.conversations.history(turn, RECORD_BYTES_A_TOKEN * tokens);
      if (!earlier.history.length || request.format) {
        for (const notice of this.#caveats()) send({ type: 'notice', notice });
      }
      const renewal = textCache.takeNotice();
      if (renewal) send({ type: 'notice', notice: { kind: 'text', text: renewal } });
      const { onEvent, onChange } = draft;
      const history = earlier.history.map((record) => this.unlocked.restored(record));
      const reached = await this.#within(request.reach, { ...setting, ...earlier, history });
      const record = await runTurn(request, { ...reached, model, onEvent, onChange });
      this.#current.noteOutcome(record);
      return this.#recorder.finish(turn, hasPasswords ? this.unlocked.storable(record) : record);
    } catch (error) {
      return this.#recorder.fail(turn, failureOf(error));
    } finally {
      draft.close();
    }
  }

  /** Narrows or widens what a turn can get at. */
  async #within(reach: Submission['reach'], setting: TurnSetting): Promise<TurnSetting> {
    const { system, profile, unaided } = this.#settings;
    if (reach === 'message')
      return { ...setting, files: undefined, tools: undefined, system: { ...system, guidance: unaided } };
    if (!reach) return setting;
    const { HistorySearch } = await import('./history-search.ts');
    const past = new HistorySearch(this.conversations, profile.retention.days ?? CAMERA_RETENTION.days);
    const { history = [], older } = setting;
    return {
      ...setting,
      tools: () => this.#toolbox.tools(past.search),
      older: { count: older?.count ?? 0, withPicture: (id) => older?.withPicture(id) ?? past.withPicture(id, history) },
    };
  }

  /** For a turn that was killed before it had read its question. Later prompts need that, and its pictures. */
  #readLate(turn: StoredTurn): void {
    const setting = this.#settingFor(turn, AbortSignal.abort());
    const request = { parts: storedParts(turn, setting.loader), requireImages: false };
    void this.#queue.add(turn.contextId, new AbortController().signal, async () => {
      const record = await runTurn(request, setting);
      // The conversation may have been deleted meanwhile.
      if (this.conversations.get(turn.id)) {
        this.#recorder.update({ ...turn, record: { ...record, error: turn.record?.error } });
      }
    });
  }

  #settingFor({ id, contextId, asked, updatedAt }: StoredTurn, signal: AbortSignal): TurnSetting & { files: Files } {
    const { entitlements, system, profile } = this.#settings;
    return {
      model: this.#current.model,
      system,
      sentAt: new Date(asked.event?.at ?? updatedAt),
      signal,
      loader: this.#loaderFor({ id, contextId }),
      onRead: (sha256) => this.conversations.noteRead(id, sha256),
      files: new Files(entitlements, asked.cwd),
      tools: () => this.#toolbox.tools(),
      maxSteps: profile.limits.max_steps,
      timeoutSecs: profile.limits.turn_timeout_secs,
    };
  }

  #loaderFor({ id, contextId }: Pick<StoredTurn, 'id' | 'contextId'>): ImageLoader {
    return new ImageLoader(this.conversations.storeOf(id), this.#fitCache, this.unlocked.passwordsOf(contextId));
  }

  #caveats(): Notice[] {
    const lost = this.#toolbox.statuses.flatMap(({ name, fault, tools }): Notice[] =>
      fault && !tools ? [{ kind: 'mcp-server-failed', server: name, fault }] : [],
    );
    const slips = this.#settings.warnings.map((text): Notice => ({ kind: 'text', text }));
    return [...slips, ...modelNotices(this.#current.model), ...lost];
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

/** Whether a table asked it. A caller's retry of such a turn is an ordinary message. */
function isTableTurn({ rowId, asked }: StoredTurn): boolean {
  return Boolean(rowId) && !asked.isRetry;
}

/** Its watch asks it again after a kill. */
function isWatchTurn({ asked }: StoredTurn): boolean {
  return Boolean(asked.event && asked.event.source !== 'post');
}
