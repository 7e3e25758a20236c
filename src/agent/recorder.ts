// Writes an agent's turns down as they begin and end, and deletes what retention says. A full disk ends no agent.
import { randomUUID } from 'node:crypto';
import { type Failure, failureOf, messageOf } from '../base/errors.ts';
import { count } from '../base/format.ts';
import { turnFailed } from '../media/picture.ts';
import { NO_USAGE } from '../models/adapter.ts';
import type { Notice } from '../turn/report/notice.ts';
import { failedWith } from '../turn/report/record.ts';
import type { TurnRecord } from '../turn/types.ts';
import type { Log } from './log.ts';
import { steadyClock } from './steady-clock.ts';
import type { Retention } from './store/cleanup.ts';
import type { Conversations } from './store/conversations.ts';
import type { Asked, StoredTurn } from './store/turn.ts';

const INTERRUPTED: Failure = { code: 'interrupted', message: 'The agent ended during this turn.' };

export class Recorder {
  readonly #conversations: Conversations;
  readonly #retention: Retention;
  readonly #log: Log;
  /** Turns that have ended and could not be written yet. */
  readonly #unsaved = new Set<StoredTurn>();
  readonly #clock = steadyClock();

  constructor(conversations: Conversations, retention: Retention, log: Log) {
    this.#conversations = conversations;
    this.#retention = retention;
    this.#log = log;
    conversations.tidy();
  }

  /** Ends the turns that the agent's last process left unfinished, each with its last draft. */
  endInterrupted(): StoredTurn[] {
    return this.#conversations.unfinished().map((turn) => this.fail(turn, INTERRUPTED));
  }

  /** Records the gap since the agent's last process, and ends the watches that it had and this one has not. */
  resumeTimeline(watches: string[]): void {
    try {
      this.#conversations.timeline.noteStopped();
      this.#conversations.timeline.retireAllBut(watches);
    } catch (error) {
      this.#log(`cannot store a gap: ${messageOf(error)}`);
    }
  }

  /** When the turn cannot be stored, it comes back as failed, with its record. */
  begin(contextId: string, asked: Asked, rowId?: string, id: string = randomUUID()): StoredTurn {
    const turn: StoredTurn = { id, contextId, state: 'working', updatedAt: now(), asked, rowId };
    try {
      this.catchUp();
      this.#conversations.save(turn);
      return turn;
    } catch (error) {
      return { ...turn, state: 'failed', record: failedRecord(turn, failureOf(error)) };
    }
  }

  /** Ignores a failed write, since the write at the turn's end fails too, and reports it. */
  update(turn: StoredTurn): void {
    try {
      this.#conversations.save(turn);
    } catch {}
  }

  /** For a turn that did not run to an end of its own. */
  fail(turn: StoredTurn, error: Failure): StoredTurn {
    return this.finish(turn, failedRecord(turn, error));
  }

  finish(turn: StoredTurn, ended: TurnRecord): StoredTurn {
    const record = ended.excluded ? withNotice(ended, { kind: 'excluded' }) : ended;
    const { error, images } = record;
    const state = !error ? 'completed' : error.code === 'canceled' ? 'canceled' : 'failed';
    const finished: StoredTurn = { ...turn, state, updatedAt: now(), record };
    this.#unsaved.add(finished);
    const fault = this.catchUp();
    const fates = images.map((receipt) => `; ${receipt.name} ${'reason' in receipt ? receipt.reason : receipt.status}`);
    this.#log(`turn ${turn.id} in ${turn.contextId} ${state}${fates.join('')}${error ? `; ${error.message}` : ''}`);
    if (!fault || error) return finished;
    return { ...finished, record: withNotice(record, { kind: 'not-stored', cause: fault.message }) };
  }

  /** Writes the turns that have ended. Gives the reason when it cannot. */
  catchUp(): Failure | undefined {
    try {
      for (const turn of this.#unsaved) {
        this.#conversations.save(turn);
        this.#unsaved.delete(turn);
      }
      return undefined;
    } catch (error) {
      this.#log(`cannot store a turn: ${messageOf(error)}`);
      return failureOf(error);
    }
  }

  forgetOld(): void {
    const { days, max_bytes } = this.#retention;
    const { cleanup } = this.#conversations;
    try {
      const isSet = days !== undefined || max_bytes !== undefined;
      const time = this.#clock();
      const touched = cleanup.cameraEvents(this.#retention, time) + (isSet ? cleanup.beyond(this.#retention, time) : 0);
      if (touched) this.#log(`retention deleted from ${count(touched, 'conversation')}`);
    } catch (error) {
      this.#log(`retention failed: ${messageOf(error)}`);
    }
  }
}

function now(): string {
  return new Date().toISOString();
}

function withNotice(record: TurnRecord, notice: Notice): TurnRecord {
  return { ...record, notices: [...record.notices, notice] };
}

/** A turn that a crash left open, as the agent's next start will record it. */
export function interrupted(turn: StoredTurn): StoredTurn {
  return { ...turn, state: 'failed', record: failedRecord(turn, INTERRUPTED) };
}

function failedRecord({ asked, record }: StoredTurn, error: Failure): TurnRecord {
  if (record) return failedWith(record, error);
  const images = asked.parts.flatMap((part) =>
    'filename' in part ? [turnFailed({ source: 'message', name: part.filename })] : [],
  );
  return { text: '', error, images, usage: NO_USAGE, notices: [], messages: [], refusedImages: [], delivered: false };
}
