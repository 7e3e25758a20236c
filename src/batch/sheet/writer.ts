// Brings the ledger's rows into the sheet: at its end where that can be done, else by writing it anew.
import { MurError, messageOf, systemCode } from '../../base/errors.ts';
import type { Cells, Document, OpenRow } from '../formats/format.ts';
import type { Change, Ledger } from './ledger.ts';
import { type Merged, type Merging, merge } from './merge.ts';
import { SharedFile } from './shared-file.ts';

/** Writing anew takes time in step with the sheet's size. This keeps it to a tenth of a run. */
const PAUSE_PER_MS = 9;

export interface WriterOptions extends Omit<Merging, 'names' | 'changeOf'> {
  isCutShort(row: OpenRow): boolean;
}

export class Writer {
  /** A sum below the rows may not cover the new ones. */
  outgrewFormula = false;
  readonly #path: string;
  readonly #file: SharedFile;
  readonly #ledger: Ledger;
  readonly #options: WriterOptions;
  /** Set while the sheet has every row, and a new one may go at its end. */
  #lineOf?: (cells: Cells) => string;
  #timer?: NodeJS.Timeout;
  #writing: Promise<unknown> = Promise.resolve();
  #isBehind = false;
  #isBusy = false;
  #notBefore = 0;

  constructor(path: string, ledger: Ledger, options: WriterOptions) {
    this.#path = path;
    this.#file = new SharedFile(path);
    this.#ledger = ledger;
    this.#options = options;
  }

  /** Writes a change that the ledger has already recorded. */
  add({ row, before }: Change): void {
    if (!before && this.#lineOf && this.#file.append(this.#lineOf(row.cells))) return;
    this.#lineOf = undefined;
    this.#isBehind = true;
    this.#catchUp();
  }

  /** Writes all that is unsettled. `before` may look at the sheet first, and refuse it; `after` sees what is saved. */
  async settle(hooks: Hooks = {}): Promise<Merged> {
    this.#isBehind = false;
    clearTimeout(this.#timer);
    await this.#writing;
    const merged = await this.#write(hooks);
    this.#ledger.settle(merged.conflicts);
    this.#isBusy = false;
    return merged;
  }

  #catchUp(): void {
    if (this.#isBusy || !this.#isBehind) return;
    this.#isBusy = true;
    const write = async (): Promise<void> => {
      this.#isBehind = false;
      // The sheet may be locked or half edited. The next row tries again, and the end of the run reports it.
      await this.#write({}).catch(() => {});
      this.#isBusy = false;
      this.#catchUp();
    };
    this.#timer = setTimeout(
      () => {
        this.#writing = write();
      },
      Math.max(0, this.#notBefore - performance.now()),
    );
  }

  async #write({ before, after }: Hooks): Promise<Merged> {
    const { format, isCutShort } = this.#options;
    let merged: Merged = { conflicts: [], hasFooter: false, grewAboveFormula: false };
    let lineOf: Document['lineOf'];
    let started = 0;
    const edit = async (bytes: Buffer): Promise<string | Uint8Array | undefined> => {
      started = performance.now();
      const document = await format.open(bytes, isCutShort, this.#ledger.titles).catch((error: unknown) => {
        throw cannotGoOn(this.#path, messageOf(error));
      });
      before?.(document, bytes);
      if (document.titles) this.#ledger.titles = document.titles;
      const changeOf = (name: string): Change => this.#ledger.changeOf(name);
      merged = merge(document, { ...this.#options, names: this.#ledger.unsettled(), changeOf });
      after?.(document);
      this.outgrewFormula ||= merged.grewAboveFormula && !document.shiftsFormulas;
      lineOf = merged.hasFooter ? undefined : document.lineOf;
      return document.save();
    };
    try {
      await this.#file.rewrite(edit);
    } catch (error) {
      throw systemCode(error) && !(error instanceof MurError) ? cannotWrite(this.#path, error) : error;
    } finally {
      this.#notBefore = performance.now() + PAUSE_PER_MS * (performance.now() - started);
    }
    if (!this.#isBehind) this.#lineOf = lineOf;
    return merged;
  }
}

interface Hooks {
  before?(document: Document, bytes: Buffer): void;
  after?(document: Document): void;
}

export function cannotGoOn(path: string, cause: string, remedy = 'Correct it, or give another --out.'): MurError {
  return new MurError('usage', `Cannot go on with ${path}: ${cause}.`, `It is unchanged. ${remedy}`);
}

export function cannotWrite(path: string, error: unknown): MurError {
  const remedy = 'Check its permissions and the free disk space, close it in other programs, or choose another path.';
  return new MurError('usage', `Cannot write ${path} (${systemCode(error) ?? messageOf(error)}).`, remedy);
}
