// Rows with an answer that the ledger does not know: the sheet was copied without it, or a person typed them.
// Nothing tells which content they came from. The user hears that once, and from then on the content is tracked.
import { statSync } from 'node:fs';
import type { FileIdentity } from '../../files/identity.ts';
import type { Ledger } from './ledger.ts';

const MAX_NAMED = 10;

export class Adoption {
  readonly #sheet: string;
  readonly #ledger: Ledger;
  /** When the sheet was last saved before this run. */
  readonly #savedAt: number;
  readonly #rows: { name: string; sha256: string; isNewer: boolean }[] = [];

  constructor(sheet: string, ledger: Ledger) {
    this.#sheet = sheet;
    this.#ledger = ledger;
    this.#savedAt = modifiedAt(sheet);
  }

  /** The content that the row stands for. A row that is met for the first time adopts its file's. */
  contentOf(name: string, file: string, { sha256 }: FileIdentity): FileIdentity | undefined {
    const adopted = this.#ledger.adopted(name);
    if (!adopted && sha256) this.#rows.push({ name, sha256, isNewer: modifiedAt(file) > this.#savedAt });
    return adopted;
  }

  /** Gives what the user should know. Only then are the rows stored, so that a killed run does not lose the warning. */
  finish(): string[] {
    const { length } = this.#rows;
    if (!length) return [];
    this.#ledger.adopt(this.#rows);
    const newer = this.#rows.filter(({ isNewer }) => isNewer).map(({ name }) => name);
    const named =
      newer.slice(0, MAX_NAMED).join(', ') + (newer.length > MAX_NAMED ? ` and ${newer.length - MAX_NAMED} more` : '');
    return [
      `${this.#sheet} has ${length === 1 ? '1 row' : `${length} rows`} that its ledger does not know. ` +
        'A file that was replaced before this run keeps its old answer there: delete its row to ask again.',
      ...(newer.length ? [`Changed since the sheet was saved: ${named}.`] : []),
    ];
  }
}

function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
