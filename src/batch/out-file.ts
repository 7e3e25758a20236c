// The file behind `--out`. It is the only state of a run: what it holds as answered is not asked again.
import { appendFileSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { MurError, messageOf, systemCode } from '../base/errors.ts';
import { replaceFile } from '../base/replace-file.ts';
import { readTextFile } from '../base/text.ts';
import type { Row, Table } from './table.ts';

export class OutFile {
  readonly #path: string;
  readonly #header: string;
  /** This run's files, by their keys, with their places in it. */
  readonly #order: Map<string, number>;
  readonly #rows: Row[];
  readonly #answered: Set<string>;

  constructor(path: string, table: Table, files: string[]) {
    this.#path = path;
    this.#order = new Map(files.map((file, i) => [keyOf(file), i]));
    // Reading a pipe would hang, and the rewrite would put a file in a device's place.
    if (existsSync(path) && !statSync(path).isFile()) {
      throw new MurError('usage', `${path} is not a file.`, 'Give --out a file, or leave it out to print the results.');
    }
    const text = readTextFile(path) ?? '';
    try {
      // A failure is dropped when its file is about to be tried again.
      this.#rows = table.read(text).filter(({ file, answered }) => answered || !this.#order.has(keyOf(file)));
    } catch (error) {
      throw new MurError(
        'usage',
        `Cannot go on with ${path}: ${messageOf(error)}.`,
        'It is unchanged. Correct it, or give another --out.',
      );
    }
    this.#header = table.header();
    this.#answered = new Set(this.#rows.filter(({ answered }) => answered).map(({ file }) => keyOf(file)));
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '', { flag: 'a' });
      this.#rewrite(this.#rows);
    } catch (error) {
      throw new MurError(
        'usage',
        `Cannot write ${path} (${systemCode(error) ?? messageOf(error)}).`,
        'Give another --out.',
      );
    }
  }

  hasAnswer(file: string): boolean {
    return this.#answered.has(keyOf(file));
  }

  add(row: Row): void {
    appendFileSync(this.#path, row.text);
    this.#rows.push(row);
  }

  /** Rows were added as they arrived. This puts them in the order of the files, after those of other runs. */
  finish(): void {
    const placed = this.#rows.map((row) => ({ row, place: this.#order.get(keyOf(row.file)) ?? -1 }));
    this.#rewrite(placed.sort((a, b) => a.place - b.place).map(({ row }) => row));
  }

  #rewrite(rows: Row[]): void {
    replaceFile(this.#path, this.#header + rows.map(({ text }) => text).join(''));
  }
}

/** The same for `a.jpg`, `./a.jpg` and its full path, also through a link to its folder. */
function keyOf(file: string): string {
  try {
    return join(realpathSync.native(dirname(file)), basename(file)).normalize();
  } catch {
    return resolve(file).normalize();
  }
}
