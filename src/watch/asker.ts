// Puts a watch's events to the model: each content once, a few at a time, and again while the model fails.
import { randomUUID } from 'node:crypto';
import type { Agent } from '../agent/agent.ts';
import type { EventFacts, StoredTurn } from '../agent/store/turn.ts';
import type { WatchState } from '../agent/store/watch-state.ts';
import type { WatchEntry } from '../agent/watch-entry.ts';
import { MINUTE } from '../base/duration.ts';
import { type ErrorCode, MurError, messageOf } from '../base/errors.ts';
import { identityOf } from '../batch/sheet/content.ts';
import { textPart } from '../models/conversation.ts';
import { AnswerFormat } from '../turn/answer/answer-format.ts';
import type { RequestPart, TurnRecord } from '../turn/types.ts';
import { hashedAttachment } from './hashed-file.ts';
import type { Outbox } from './outbox.ts';
import { optionsOf } from './question.ts';
import type { FoundFile, Occurrence } from './trigger.ts';
import { sourceKindOf } from './triggers/index.ts';

const CAMERA_PER_HOUR = 60;
const MAX_WAIT_MS = 30 * MINUTE;
/** These come from the event itself and are paid for each time, so they get only a few tries. */
const OWN_FAULTS: ErrorCode[] = ['bad-answer', 'context-full', 'max-steps'];
const OWN_FAULT_TRIES = 3;

export class Asker {
  /** Why the last event got no answer. */
  fault?: string;
  readonly #agent: Agent;
  readonly #entry: WatchEntry;
  readonly #state: WatchState;
  readonly #outbox: Outbox;
  /** By the key of the content, or else by the event's id. They never reject. */
  readonly #asking = new Map<string, Promise<unknown>>();
  #format?: Promise<AnswerFormat | undefined>;
  #pausedUntil = 0;

  constructor(agent: Agent, entry: WatchEntry, state: WatchState, outbox: Outbox) {
    this.#agent = agent;
    this.#entry = entry;
    this.#state = state;
    this.#outbox = outbox;
  }

  /** Resolves once the event is stored, and throws if it cannot be. A file waits for its turn, and a camera never. */
  async take({ at, files, file }: Occurrence): Promise<void> {
    while (file && (this.#asking.has(file.key) || this.#isBusy)) await Promise.race(this.#asking.values());
    if (file && !file.isCurrent()) return;
    const earlier = file && this.#state.eventWith(file.key);
    if (file && this.#state.hasSeen(file.key)) {
      this.#state.atomically(() => {
        this.#state.markSeen([file.version]);
        if (earlier) this.#outbox.addRow(earlier.id, file.path);
      });
      return;
    }
    // The agent ended before it had an answer to this content, or could not open it.
    const isUnanswered = earlier && (earlier.isOpen || failedToOpen(this.#agent.conversations.get(earlier.id)?.record));
    const resumed = isUnanswered ? earlier : undefined;
    const event: EventFacts = {
      watch: this.#entry.id,
      source: sourceKindOf(this.#entry),
      at: resumed?.at ?? at.toISOString(),
      file: file?.path,
      key: file?.key,
    };
    const parts = async (): Promise<RequestPart[]> => [...files, textPart(this.#entry.ask)];
    await this.#ask(resumed?.id ?? randomUUID(), event, parts, { found: file, isNew: !resumed });
  }

  /** Asks again about the events whose time has come. */
  async retryDue(): Promise<void> {
    if (performance.now() < this.#pausedUntil) return;
    for (const id of this.#state.dueEvents(this.#asking.size + this.#jobs)) {
      const turn = this.#agent.conversations.get(id);
      const event = turn?.asked.event;
      if (!event || this.#isBusy || this.#asking.has(event.key ?? id) || !this.#state.progressOf(id)?.isDue) continue;
      await this.#ask(id, event, () => this.#partsAgain(turn, event), { isNew: false });
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.#asking.values());
  }

  /** The built-in model answers one at a time, while the next file is read. */
  get #jobs(): number {
    return this.#agent.model.isEmbedded ? 2 : 4;
  }

  get #isBusy(): boolean {
    return this.#asking.size >= this.#jobs;
  }

  /** The file itself while it is the same, since a kill may have come before its copy was stored. */
  async #partsAgain(turn: StoredTurn, { file, key }: EventFacts): Promise<RequestPart[]> {
    const isThere = file && key && (await identityOf(file)).sha256 === key;
    return isThere ? [hashedAttachment(file, key), textPart(this.#entry.ask)] : this.#agent.partsOf(turn);
  }

  /** Resolves when the turn has begun. */
  async #ask(
    id: string,
    event: EventFacts,
    partsOf: () => Promise<RequestPart[]>,
    { found, isNew }: { found?: FoundFile; isNew: boolean },
  ): Promise<void> {
    const refusal = isNew ? this.#overLimit(event) : undefined;
    const begun = this.#submit(id, event, partsOf, refusal);
    const ended = begun
      .then(async ({ done }) => this.#settle(await done, event, found))
      .catch((error: unknown) => {
        // The event stays due. Asking at once would pay for answers that cannot be stored.
        this.fault = `An answer could not be stored: ${messageOf(error)}`;
        this.#pausedUntil = performance.now() + MINUTE;
      })
      .finally(() => this.#asking.delete(event.key ?? id));
    this.#asking.set(event.key ?? id, ended);
    await begun;
  }

  async #submit(
    id: string,
    event: EventFacts,
    partsOf: () => Promise<RequestPart[]>,
    refusal?: MurError,
  ): Promise<{ done: Promise<StoredTurn> }> {
    const options = optionsOf(this.#entry);
    this.#format ??= AnswerFormat.of(options);
    const [format, parts] = await Promise.all([this.#format, partsOf()]);
    const ids = { turnId: id, contextId: id, messageId: id };
    const live = await this.#agent.submit({
      ...ids,
      parts,
      options,
      format,
      event,
      reach: 'message',
      standalone: true,
      requireImages: true,
    });
    const unstored = live.turn.record?.error;
    if (unstored) throw new MurError(unstored.code, `Events cannot be stored: ${unstored.message}`);
    // A turn that is canceled still keeps its pictures.
    if (refusal) live.cancel(refusal);
    return live;
  }

  #overLimit({ source }: EventFacts): MurError | undefined {
    const limit = this.#entry.max_per_hour ?? (source === 'camera' ? CAMERA_PER_HOUR : undefined);
    if (limit === undefined || this.#state.askedInLastHour() < limit) return undefined;
    const problem = `The model was not asked, since this watch had reached its limit of ${limit} an hour.`;
    return new MurError('not-asked', problem, 'Raise --max-per-hour, or narrow the watch with --region.');
  }

  #settle({ id, record }: StoredTurn, { key, file }: EventFacts, found?: FoundFile): void {
    const code = record?.error?.code;
    this.#agent.saveEnded();
    const progress = this.#state.progressOf(id);
    // The agent is stopping, and asks at its next start; or the event has been deleted.
    if (!record || !progress || (code === 'canceled' && this.#agent.isStopping)) return;
    const tries = progress.tries + Number(code !== 'not-asked');
    const isRetried = isWorthRetrying(record, tries);
    if (isRetried || !code) this.fault = record.error && `The last event has no answer: ${record.error.message}`;
    // A video stays on disk, and counts as damaged when it is moved while it is decoded.
    const isUnread = failedToOpen(record) || (code === 'image-withheld' && !isRetried && found?.isCurrent() === false);
    this.#state.atomically(() => {
      this.#state.settle(
        id,
        tries,
        isRetried ? Date.now() + Math.min(MAX_WAIT_MS, MINUTE * 2 ** (tries - 1)) : undefined,
      );
      if (!isUnread) this.#state.markSeen([key, found?.version].filter((it) => it !== undefined));
      if (code && progress.tries) return;
      this.#outbox.addEvent(id);
      if (file) this.#outbox.addRow(id, file);
    });
    this.#outbox.flush();
  }
}

function failedToOpen(record?: TurnRecord): boolean {
  const { images = [] } = record ?? {};
  return images.some((it) => it.status === 'withheld' && ['not-found', 'not-permitted'].includes(it.reason));
}

function isWorthRetrying({ error, images }: TurnRecord, tries: number): boolean {
  if (!error || error.code === 'not-asked' || error.code === 'canceled') return false;
  if (error.code !== 'image-withheld') return !OWN_FAULTS.includes(error.code) || tries < OWN_FAULT_TRIES;
  // The picture is sound, and the model that describes it has failed.
  return images.some((receipt) => receipt.status === 'withheld' && receipt.reason === 'model-cannot-see');
}
