// YAML that people edit by hand: mistakes are located, and our own edits keep comments and unknown keys.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Document, isCollection, isMap, isNode, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import * as z from 'zod';
import { MurError, messageOf } from './errors.ts';
import { ensureHome, homePath } from './home.ts';
import { replaceFile } from './replace-file.ts';
import { readTextFile } from './text.ts';
import type { KeyPath as Key, UnknownKey } from './unknown-keys.ts';
import { type KeyTable, unknownKeysIn } from './yaml-keys.ts';

export interface YamlFormat<Value> {
  schema: z.ZodType<Value>;
  /** The keys that another program reads in the same file. */
  foreignKeys: KeyTable;
}

export class YamlFile<Value> {
  readonly path: string;
  readonly value: Value;
  readonly unknownKeys: readonly UnknownKey[];
  readonly #lines = new LineCounter();
  readonly #document: Document;

  /** A missing or empty file reads as an empty mapping. */
  constructor(path: string, { schema, foreignKeys }: YamlFormat<Value>) {
    this.path = path;
    // Pretty errors would quote the line, which may hold a key.
    // As a plain number, a long id would be written back rounded.
    const options = { lineCounter: this.#lines, prettyErrors: false, merge: true, intAsBigInt: true };
    // The parser takes a lone CR for no line break.
    const text = (readTextFile(path) ?? '').replace(/\r(?!\n)/g, '\n');
    this.#document = parseDocument(text, options);
    const [fault] = this.#document.errors;
    if (fault) {
      const { line } = this.#lines.linePos(fault.pos[0]);
      const written = text.split('\n')[line - 1] ?? '';
      const key = /^[\s-]*([\w.-]+):/.exec(written)?.[1];
      const said = fault.code === 'MULTIPLE_DOCS' ? 'a second document starts here; remove the ---' : fault.message;
      const problem = written.includes(NO_BREAK_SPACE) ? HAS_NO_BREAK_SPACE : said;
      throw new MurError('bad-config', `${path}, line ${line}${key ? `, ${key}` : ''}: ${problem}.`, FIX_IT);
    }
    const data = this.#data() ?? {};
    this.unknownKeys = unknownKeysIn(data, schema, foreignKeys).filter((key) => !this.#onlyHoldsAnchor(key));
    const misindented = this.unknownKeys.find((key) => String(key.path.at(-1)).startsWith(NO_BREAK_SPACE));
    if (misindented) throw this.mistake(misindented.path, HAS_NO_BREAK_SPACE);
    const checked = schema.safeParse(data, { error: plainIssue });
    if (!checked.success) {
      const { path: key = [], message = '' } = checked.error.issues[0] ?? {};
      throw this.#missingThroughSlip(key) ?? this.mistake(key, message);
    }
    this.value = checked.data;
  }

  /** A line for each unknown key. */
  get warnings(): string[] {
    return this.unknownKeys.map(({ path, hint }) => `${this.#where(path)}: unknown key, which is ignored. ${hint}`);
  }

  /** Throws for the first unknown key that `isRisky` picks. `risk` says what could happen if it were ignored. */
  refuseUnknown(isRisky: (key: UnknownKey) => boolean, risk: string): void {
    const key = this.unknownKeys.find(isRisky);
    if (key) throw this.mistake(key.path, `unknown key. Ignoring it could ${risk}`, `${key.hint} ${FIX_IT}`);
  }

  /** Reads the file, lets `change` edit it, and saves it. Edits by two commands at once happen one after the other. */
  static async edit<Value, Result>(
    path: string,
    format: YamlFormat<Value>,
    change: (file: YamlFile<Value>) => Result,
  ): Promise<Result> {
    ensureHome();
    const { tryLock } = await import('./lock.ts');
    let lock = tryLock(homePath('edit.lock'));
    for (; !lock; lock = tryLock(homePath('edit.lock'))) await sleep(10);
    try {
      const file = new YamlFile(path, format);
      const result = change(file);
      replaceFile(path, file.#document.toString({ lineWidth: 0, flowCollectionPadding: false }));
      return result;
    } finally {
      lock.release();
    }
  }

  /** An error that points at `key`. */
  mistake(key: Key, problem: string, remedy: string = FIX_IT): MurError {
    return new MurError('bad-config', `${this.#where(key)}: ${problem}.`, remedy);
  }

  set(key: Key, value: unknown): void {
    this.#makeRoomFor(key);
    this.#document.setIn(key, typeof value === 'object' ? this.#document.createNode(value) : value);
  }

  /** Adds to the list at `key`, whose items are `current` if the file does not spell it out. */
  append<Item>(key: Key, current: readonly Item[], item: Item): void {
    const list = this.#document.getIn(key);
    if (isSeq(list) && list.items.length) list.add(this.#document.createNode(item));
    else this.set(key, [...current, item]);
  }

  removeItems<Item>(key: Key, current: readonly Item[], doomed: readonly Item[]): void {
    const list = this.#document.getIn(key);
    const stays = (_: unknown, i: number): boolean => !doomed.includes(current[i] as Item);
    if (isSeq(list)) list.items = list.items.filter(stays);
    else this.set(key, current.filter(stays));
  }

  delete(key: Key): void {
    if (this.#document.hasIn(key)) this.#document.deleteIn(key);
    // What an alias or a merge key brings in can only be overridden, with a blank.
    if (this.#valueAt(key) !== undefined) this.set(key, null);
  }

  /** Where `key` is missing, or lacks a key, a misspelt one in its place is the true cause. */
  #missingThroughSlip(key: Key): MurError | undefined {
    const slip = this.unknownKeys.find(({ path, meant }) => {
      const right = [...path.slice(0, -1), meant?.split('.').at(-1)];
      return meant && [right, path.slice(0, -1)].some((place) => place.join('.') === key.join('.'));
    });
    return slip && this.mistake(slip.path, 'unknown key', `${slip.hint} ${FIX_IT}`);
  }

  /** Whether a top-level key exists only to define an anchor, as in `shared: &shared`. */
  #onlyHoldsAnchor({ path, meant }: UnknownKey): boolean {
    const node = this.#document.getIn(path, true);
    return path.length === 1 && !meant && isNode(node) && Boolean(node.anchor);
  }

  #where(key: Key): string {
    return `${this.path}, line ${this.#lineOf(key)}${key.length ? `, ${key.join('.')}` : ''}`;
  }

  /** Makes each parent a mapping of its own, where it was left blank, such as `models:`, or comes from an anchor. */
  #makeRoomFor(key: Key): void {
    if (!isCollection(this.#document.contents)) this.#document.contents = this.#mappingFor(this.#document.contents);
    for (let depth = 1; depth < key.length; depth++) {
      const parent = key.slice(0, depth);
      const node = this.#document.getIn(parent, true);
      if (isMap(node) && !node.items.length) node.flow = false;
      if (!isCollection(node)) this.#document.setIn(parent, this.#mappingFor(node, this.#valueAt(parent)));
    }
  }

  /** A mapping to take the place of `node`, with its comments. */
  #mappingFor(node: unknown, value: unknown = {}): Node {
    const kept = isNode(node) ? [node.commentBefore, node.comment].filter(Boolean).join('\n') : '';
    const mapping = this.#document.createNode(value, { aliasDuplicateObjects: false });
    return Object.assign(mapping, { commentBefore: kept || undefined });
  }

  #valueAt(key: Key): unknown {
    return key.reduce((value, step) => Object(value)[step], this.#data());
  }

  #data(): unknown {
    try {
      // A key left blank counts as absent.
      return this.#document.toJS({
        reviver: (_key, value) => (typeof value === 'bigint' ? Number(value) : (value ?? undefined)),
      });
    } catch (error) {
      throw new MurError('bad-config', `${this.path}: ${messageOf(error)}.`, FIX_IT);
    }
  }

  /** The line of `key`, or of its nearest parent that is there. */
  #lineOf(key: Key): number {
    if (!key.length) return 1;
    const parent = this.#document.getIn(key.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find((pair) => String(pair.key) === String(key.at(-1)))?.key
      : this.#document.getIn(key, true);
    return isNode(node) && node.range ? this.#lines.linePos(node.range[0]).line : this.#lineOf(key.slice(0, -1));
  }
}

const FIX_IT = 'Correct the file and try again.';

/** Text copied from a web page often has no-break spaces. They look like spaces, but YAML reads them as letters. */
const NO_BREAK_SPACE = '\u00a0';
const HAS_NO_BREAK_SPACE = 'it has a no-break space; type a plain space in its place';

const KINDS: Record<string, string> = {
  string: 'text; put quotes around it',
  number: 'a number',
  int: 'a whole number',
  array: 'a list, such as [a, b]',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
};

/** zod's words for a wrong type are for programmers. */
export function plainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`;
  if (issue.code !== 'invalid_type') return undefined;
  return issue.input === undefined ? 'is missing' : `must be ${KINDS[issue.expected] ?? issue.expected}`;
}

/** The key that holds a file's format version. Files written by hand may leave it out. */
export function formatVersion(version: number): z.ZodType<number | string | undefined> {
  const error = ({ input }: { input?: unknown }): string =>
    `must be ${version}${Number(input) > version ? '; a later version needs a newer mur' : ''}`;
  return z.literal([version, String(version)], { error }).optional();
}
