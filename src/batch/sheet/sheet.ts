// The file behind `--out`, and which files it still needs an answer for. The sheet says which rows there are,
// and its ledger which content each came from. A row that the ledger does not know is adopted by its path.

import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { MurError } from '../../base/errors.ts';
import { isObject } from '../../base/json-schema.ts';
import { quoted } from '../../base/text.ts';
import { type FileIdentity, fullPath, isOnDisk } from '../../files/identity.ts';
import type { RawResult } from '../../look/raw-result.ts';
import { hasPictureName } from '../../media/file-type.ts';
import { QuestionOptions } from '../../turn/question.ts';
import { type Cells, type Document, type Format, isBlank, type OpenRow, type Row } from '../formats/format.ts';
import { type Asking, hasDeclined } from '../remarks.ts';
import { Adoption } from './adoption.ts';
import { identityOf } from './content.ts';
import { type Change, type Entry, Ledger, type SheetTerms } from './ledger.ts';
import { matchRow, type RowFacts } from './match.ts';
import { nameAt } from './merge.ts';
import { holdsValue } from './same-value.ts';
import { cannotGoOn, cannotWrite, Writer } from './writer.ts';

const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

/** A file's place in the sheet. */
export interface Slot extends FileIdentity {
  file: string;
  name: string;
  path: string;
  isAnswered: boolean;
  /** The ledger has that answer: it was not typed in, and is not from the first release. */
  isRecorded: boolean;
  /** The file's row tells of an earlier failure. */
  hasFailed: boolean;
  /** The file has changed since its row was written. */
  isReplaced: boolean;
  /** Another model declined its row, or a field of it. */
  wasDeclined: boolean;
}

/** The sheet's rows when the run began. */
interface InitialRows {
  /** By name. A failed row has its remarks. */
  states: ReadonlyMap<string, 'answered' | Cells>;
  /** The names of the rows that the ledger does not know, by the full paths that they stand for. */
  unrecorded: ReadonlyMap<string, string>;
}

export class Sheet {
  /** This run's, each once. */
  readonly files: string[];
  readonly #path: string;
  readonly #folder: string;
  readonly #format: Format;
  readonly #model?: string;
  readonly #ledger: Ledger;
  readonly #writer: Writer;
  readonly #adoption: Adoption;
  #initial: InitialRows = { states: new Map(), unrecorded: new Map() };
  /** The rows that have a file in this run, by name. The sheet may still have a renamed row's former name. */
  readonly #assigned = new Map<string, { place: number; formerName?: string }>();
  readonly #facts: RowFacts = {
    isAssigned: (name) => this.#assigned.has(name),
    isInSheet: (name) => this.#initial.states.has(name),
    isGone: ({ path }) => !isOnDisk(resolve(this.#folder, path)),
  };
  readonly #warnings = new Set<string>();

  private constructor(path: string, format: Format, files: string[], asking: Asking) {
    const real = existsSync(path) ? realpathSync(path) : fullPath(path);
    const byPath = new Map(files.toReversed().map((file) => [fullPath(file), file]));
    this.files = [...new Set(files)].filter((file) => byPath.get(fullPath(file)) === file);
    this.#path = path;
    this.#folder = dirname(real);
    this.#format = format;
    this.#model = asking.model;
    this.#ledger = new Ledger(real);
    this.#adoption = new Adoption(path, this.#ledger);
    const names = new Map(this.files.map((file, place) => [format.nameOf(file), place]));
    const isKnown = (name: string): boolean => names.has(name) || this.#ledger.where('name', name).length > 0;
    this.#writer = new Writer(path, this.#ledger, {
      format,
      checkOf: asking.evidence ? (name) => this.#checkOf(name) : undefined,
      isFile: (name) => name !== '' && (hasPictureName(name) || isKnown(name)),
      isCutShort: (row) => this.#isCutShort(row),
      rankOf: (name) => this.#assigned.get(name)?.place ?? names.get(name) ?? -1,
    });
  }

  static async open(path: string, format: Format, files: string[], asking: Asking): Promise<Sheet> {
    // Reading a pipe would hang, and the rewrite would put a file in a device's place.
    if (existsSync(path) && !statSync(path).isFile()) {
      throw new MurError('usage', `${path} is not a file.`, 'Give --out a file, or leave it out to print the results.');
    }
    let sheet: Sheet;
    try {
      mkdirSync(dirname(path), { recursive: true });
      sheet = new Sheet(path, format, files, asking);
    } catch (error) {
      throw error instanceof MurError ? error : cannotWrite(path, error);
    }
    await sheet.#writer.settle({
      before: (document, bytes) => sheet.#reconcile(document, !bytes.length, questionOf(asking)),
      after: (document) => {
        sheet.#initial = initialRowsOf(document, format, sheet.#ledger);
      },
    });
    return sheet;
  }

  /** Gives the file its row, and updates the ledger if the file has moved. `place` is its index in `files`. */
  async assignRow(file: string, place: number): Promise<Slot> {
    const { nameOf } = this.#format;
    const full = fullPath(file);
    const path = relative(this.#folder, full);
    const [atPath] = this.#ledger.where('path', path);
    const content = file === '-' ? {} : await identityOf(file, atPath);
    const sameContent = !atPath && content.sha256 ? this.#ledger.where('sha256', content.sha256) : [];
    const unrecorded = atPath ? [] : this.#unrecordedRowsOf(file);
    const candidates = { name: nameOf(file), fullName: nameOf(full), atPath, sameContent, unrecorded };
    const { by, name, entry } = matchRow(candidates, this.#facts);

    if (by === 'new') this.#warnOfNamesake(file, name);
    if (by === 'name' && this.#facts.isGone(entry)) this.#ledger.relocate(name, path, content.version);
    this.#assigned.set(
      name,
      by === 'moved' ? { place, formerName: entry.name } : { ...this.#assigned.get(name), place },
    );
    if (by === 'moved') this.#renameRow(entry.name, { ...entry, ...content, path, name });

    const found = this.#stateOf(name);
    const known = entry ?? (found === 'answered' ? this.#adoption.contentOf(name, file, content) : undefined);
    const isReplaced = Boolean(known && content.sha256 && content.sha256 !== known.sha256);
    const wasDeclined = !isReplaced && Boolean(entry?.answered) && !this.#usableAnswer(name);
    const isAnswered = !isReplaced && !wasDeclined && (found === 'answered' || Boolean(entry?.answered));
    if (atPath && content.version && content.version !== atPath.version && !isReplaced) {
      this.#ledger.relocate(name, path, content.version);
    }
    const isRecorded = isAnswered && Boolean(entry?.answered);
    const hasFailed = typeof found === 'object' && !wasDeclined;
    return { ...content, file, name, path, isAnswered, isRecorded, isReplaced, wasDeclined, hasFailed };
  }

  /** The answer that this content has, in its own row or in a copy's. */
  answerFor({ name, sha256 }: Slot): RawResult | undefined {
    const entries = sha256 ? this.#ledger.where('sha256', sha256).filter(({ answered }) => answered) : [];
    for (const entry of entries.toSorted((a, b) => Number(b.name === name) - Number(a.name === name))) {
      const result = this.#usableAnswer(entry.name);
      if (result) return result;
    }
    return undefined;
  }

  add(slot: Slot, result: RawResult): void {
    const { name, wasDeclined } = slot;
    const before = this.#before(slot);
    // A failure must not take the place of the values that the earlier model gave, or that a person may have typed.
    if (result.error && (wasDeclined || before?.isUnrecorded)) return;
    const change = { name, row: this.#format.rowOf(name, result), before };
    this.#ledger.record(slot, result, change);
    this.#writer.add(change);
  }

  /** For an earlier answer that has been given evidence since. The rest of its row stays. */
  addEvidence(slot: Slot, result: RawResult): void {
    const { name } = slot;
    const before = this.#writtenIn(name);
    const { check, evidence } = this.#format.rowOf(name, result).cells;
    const change = { name, row: { ...before, cells: { ...before.cells, file: name, check, evidence } }, before };
    this.#ledger.record(slot, result, change);
    this.#writer.add(change);
  }

  /** Gives what the user should know of the sheet. */
  async close(): Promise<string[]> {
    try {
      const { conflicts } = await this.#writer.settle();
      return [
        ...this.#warnings,
        ...this.#adoption.finish(),
        ...conflicts.map(({ name, before }) =>
          before?.isUnrecorded
            ? `${name} has changed. Its row keeps the earlier values, which may be yours. Delete the row to get the new ones.`
            : `${name} has changed since you edited its row. Your edits were kept.`,
        ),
        ...(this.#writer.outgrewFormula ? ['New rows went in above a formula. Check that its range covers them.'] : []),
      ];
    } catch (error) {
      if (!(error instanceof MurError)) throw error;
      throw new MurError('internal', error.problem, 'No answer is lost. Mend that, and run the same command again.');
    } finally {
      this.#ledger.close();
    }
  }

  /** What one model declined is asked again of another. */
  #usableAnswer(name: string): RawResult | undefined {
    const result = this.#ledger.resultOf(name);
    return !result.error && result.model !== this.#model && hasDeclined(result) ? undefined : result;
  }

  #before({ name, isReplaced, wasDeclined }: Slot): Change['before'] {
    if (this.#ledger.where('name', name).length)
      return { ...this.#writtenIn(name), isOutdated: isReplaced, wasDeclined };
    if (isReplaced) return { cells: { file: name }, isOutdated: true, isUnrecorded: true };
    const found = this.#stateOf(name);
    return typeof found === 'object' ? { cells: found } : undefined;
  }

  #writtenIn(name: string): Row {
    const { row } = this.#ledger.changeOf(name);
    return { ...row, cells: { ...row.cells, file: this.#assigned.get(name)?.formerName ?? name } };
  }

  /** Whether the row is the start of a line that we wrote, and so holds nothing that a person typed. */
  #isCutShort({ text, name, hasAllFields, lineOf }: OpenRow): boolean {
    const ledger = this.#ledger;
    const startsRow = (row: string): boolean => lineOf(ledger.changeOf(row).row.cells).startsWith(text);
    if (ledger.unsettled().some(startsRow)) return true;
    // A 4 where we wrote 42 is a correction, once the row has been seen whole.
    if (hasAllFields) return false;
    if (ledger.all().some((entry) => startsRow(entry.name))) return true;

    // The ledger has no line to compare with, so go by the file's name. The first release dropped such a row too.
    const unknown = this.files.map((it) => this.#format.nameOf(it)).filter((it) => !ledger.where('name', it).length);
    const isOfFile =
      name === undefined
        ? !ledger.question || unknown.some((it) => text.includes(basename(it)))
        : name && unknown.some((it) => it.startsWith(name));
    if (isOfFile) this.#warnings.add(`The last row of ${this.#path} was cut short, and was taken out: ${text}`);
    return Boolean(isOfFile);
  }

  /** A file that was both moved and replaced cannot be told from another folder's file of that name. */
  #warnOfNamesake(file: string, name: string): void {
    const [namesake] = this.#ledger.where('name', this.#format.nameOf(file));
    if (!namesake || this.#facts.isAssigned(namesake.name) || !this.#facts.isGone(namesake)) return;
    this.#warnings.add(
      `${name} has a new row. If it replaces ${namesake.name}, whose file is gone, delete the earlier row.`,
    );
  }

  #checkOf(name: string): unknown {
    const [entry] = this.#ledger.where('name', name);
    return entry?.answered ? this.#ledger.changeOf(name).row.cells.check : undefined;
  }

  /** Brings the ledger in line with what a person has done to the sheet since the last run. */
  #reconcile({ main }: Document, isNew: boolean, asked: SheetTerms): void {
    const ledger = this.#ledger;
    const rows = new Map(Array.from({ length: main.length }, (_, row) => [nameAt(main, row), row]));
    const unsettled = new Set(isNew ? [] : ledger.unsettled());
    const entries = ledger.all();
    const isLive = ({ name }: Entry): boolean => rows.has(name) || unsettled.has(name);

    const earlier = ledger.question;
    if (earlier && entries.some((entry) => entry.answered && isLive(entry))) {
      const remedy = 'Ask the same as before, or give another --out.';
      if (earlier.question !== asked.question) {
        throw cannotGoOn(this.#path, `it answers another question, "${quoted(earlier.question, [])}"`, remedy);
      }
      if (earlier.terms !== asked.terms)
        throw cannotGoOn(this.#path, 'it has other fields, pages, a region or a --date-order', remedy);
    }
    ledger.forget(entries.filter((entry) => !isLive(entry)).map(({ name }) => name));
    ledger.question = asked;
    ledger.placeIn(this.#folder);

    // A spreadsheet that was open during the last run has saved a failure over the answer that followed it.
    for (const { name, answered } of entries) {
      const error = answered && main.get(rows.get(name) ?? -1, 'error');
      if (error && rows.has(name) && holdsValue(error, ledger.changeOf(name).before?.cells.error))
        ledger.unsettle(name);
    }
  }

  #stateOf(name: string): 'answered' | Cells | undefined {
    const formerName = this.#assigned.get(name)?.formerName;
    return this.#initial.states.get(formerName ?? name) ?? (formerName === undefined ? undefined : 'answered');
  }

  #renameRow(formerName: string, entry: Entry): void {
    const before = this.#ledger.changeOf(formerName).row;
    const change = { name: entry.name, row: { ...before, cells: { ...before.cells, file: entry.name } }, before };
    this.#ledger.record(entry, this.#ledger.resultOf(formerName), change, formerName);
    this.#writer.add(change);
  }

  #unrecordedRowsOf(file: string): string[] {
    const { nameOf } = this.#format;
    // The first release left bidirectional control characters out of a name.
    const paths = [nameOf(fullPath(file)), fullPath(nameOf(file)), fullPath(nameOf(file.replace(REORDERING, '')))];
    return paths.flatMap((path) => this.#initial.unrecorded.get(path.normalize()) ?? []);
  }
}

function initialRowsOf(document: Document, format: Format, ledger: Ledger): InitialRows {
  const { main } = document;
  const states = new Map<string, 'answered' | Cells>();
  const unrecorded = new Map<string, string>();
  for (let row = 0; row < main.length; row++) {
    const name = nameAt(main, row);
    if (isBlank(name) || states.get(name) === 'answered') continue;
    const remarks = (): Cells =>
      Object.fromEntries(['file', ...format.remarks].map((column) => [column, main.get(row, column)]));
    states.set(name, document.isAnswered(row) ? 'answered' : remarks());
    if (!ledger.where('name', name).length) unrecorded.set(fullPath(name).normalize(), name);
  }
  return { states, unrecorded };
}

/** Neither spacing nor the order of the fields makes another question. */
function questionOf(asking: Asking): SheetTerms {
  const { question, selection } = asking;
  // Evidence can be added to a sheet later, since it changes no answer.
  const { evidence: _, ...options } = QuestionOptions.parse(asking);
  const sorted = (key: string, value: unknown): unknown => {
    if (key === 'required' && Array.isArray(value)) return value.toSorted();
    return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  };
  return {
    question: question.trim().replace(/\s+/g, ' '),
    terms: JSON.stringify({ ...options, ...selection }, sorted),
  };
}
