// One question about many files: a few at a time, none twice, and no further once every file would fail.

import { collectPiledGarbage } from '../base/memory.ts';
import { rebased } from '../files/inner-path.ts';
import type { RawAnswer, RawResult } from '../look/raw-result.ts';
import { Breaker } from './breaker.ts';
import type { Sheet, Slot } from './sheet/sheet.ts';

export interface Outcome {
  file: string;
  /** In the list of files. */
  place: number;
  /** `earlier`: the sheet had its answer. `copy`: it has the answer of a file with the same content. */
  how: 'asked' | 'earlier' | 'copy';
  /** Absent for an earlier answer that only the sheet has. */
  result?: RawResult;
  /** The file before it failed for the same cause. */
  repeatsFault?: boolean;
}

export interface BatchOptions {
  files: string[];
  jobs: number;
  sheet?: Sheet;
  signal: AbortSignal;
  ask(file: string): Promise<RawResult>;
  /** Given when evidence is wanted: adds it to an answer that has none, without asking a model. */
  trace?(file: string, earlier: RawAnswer): Promise<RawResult>;
  onOutcome(outcome: Outcome): void;
}

export class Batch {
  readonly #options: BatchOptions;
  readonly #breaker = new Breaker();
  /** The questions that are under way. With a sheet they go by content, so that a copy waits for the answer to its twin. */
  readonly #asking = new Map<string, Promise<unknown>>();
  #hasThrown = false;

  constructor(options: BatchOptions) {
    this.#options = options;
  }

  /** It ended before the last file, on a fault that every file would meet. */
  get hasStopped(): boolean {
    return this.#breaker.isOpen;
  }

  async run(): Promise<void> {
    const { files, jobs } = this.#options;
    const queue = files.entries();
    const work = async (): Promise<void> => {
      for (const [place, file] of queue) {
        if (!(await this.#mayGoOn())) return;
        await this.#answer(file, place).catch((error: unknown) => {
          this.#hasThrown = true;
          throw error;
        });
        collectPiledGarbage();
      }
    };
    // The questions that are under way are paid for, so they end even when one has thrown.
    const ends = await Promise.allSettled(Array.from({ length: Math.min(jobs, files.length) }, work));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  /** Quick failures can overtake slow answers, so the questions that are under way have a say. */
  async #mayGoOn(): Promise<boolean> {
    while (this.#breaker.isOpen && this.#asking.size) await Promise.race(this.#asking.values());
    return !(this.#options.signal.aborted || this.#hasThrown || this.#breaker.isOpen);
  }

  async #answer(file: string, place: number): Promise<void> {
    const { sheet, onOutcome } = this.#options;
    if (!sheet) return this.#track(String(place), this.#ask(file, place));
    const slot = await sheet.assignRow(file, place);
    if (!slot.isAnswered) return this.#fill(sheet, slot, place);
    const earlier = slot.isRecorded ? sheet.answerFor(slot) : undefined;
    const result = earlier && (await this.#traced(file, earlier));
    if (result && result !== earlier) sheet.addEvidence(slot, result);
    onOutcome({ file, place, how: 'earlier', result });
  }

  async #traced(file: string, earlier: RawResult): Promise<RawResult> {
    const { trace } = this.#options;
    return !trace || earlier.error || earlier.evidence ? earlier : trace(file, earlier);
  }

  async #fill(sheet: Sheet, slot: Slot, place: number): Promise<void> {
    const { file } = slot;
    const key = slot.sha256 ?? slot.name;
    while (this.#asking.has(key)) await this.#asking.get(key);
    const twin = sheet.answerFor(slot);
    if (twin) {
      const images = twin.images.map((receipt) =>
        receipt.source === 'message'
          ? { ...receipt, name: rebased(receipt.name, twin.images[0]?.name ?? file, file) }
          : receipt,
      );
      const result = await this.#traced(file, { ...twin, images });
      sheet.add(slot, result);
      return this.#options.onOutcome({ file, place, how: 'copy', result });
    }
    if (!this.#breaker.isOpen) await this.#track(key, this.#ask(file, place, slot));
    else if (await this.#mayGoOn()) await this.#fill(sheet, slot, place);
  }

  #track(key: string, asking: Promise<void>): Promise<void> {
    const tracked = asking.finally(() => this.#asking.delete(key));
    this.#asking.set(key, tracked);
    return tracked;
  }

  async #ask(file: string, place: number, slot?: Slot): Promise<void> {
    const { ask, sheet, onOutcome } = this.#options;
    const result = await ask(file);
    if (result.error?.code === 'canceled') return;
    if (slot) sheet?.add(slot, result);
    const repeatsFault = this.#breaker.note(result.error, slot?.hasFailed);
    onOutcome({ file, place, how: 'asked', result, repeatsFault });
  }
}
