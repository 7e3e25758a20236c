// A line of JSON for each file. Its keys are its columns.
import { isObject } from '../../base/json-schema.ts';
import { jsonLine, parseJson } from '../../base/text.ts';
import type { AnswerFormat } from '../../turn/answer/answer-format.ts';
import { noticeText } from '../../turn/report/notice.ts';
import { type Cells, type Document, type Format, type Grid, moveItems, type OpenRow, utf8 } from './format.ts';

const REMARKS = ['unsure', 'guess', 'evidence', 'images', 'notices', 'error'];
/** In the order of a line. */
const KEYS: Cells = Object.fromEntries(['file', 'answer', ...REMARKS].map((key) => [key, undefined]));

export function jsonLines(format: AnswerFormat | undefined): Format {
  const fits = (answer: unknown): boolean =>
    format ? 'data' in format.read(JSON.stringify(answer)) : typeof answer === 'string';
  return {
    remarks: REMARKS,
    nameOf: (path) => path,
    rowOf(file, result) {
      const { answer, images, error } = result;
      const { unsure, guess, evidence, notices } = result.error ? {} : result;
      return { cells: { file, answer, unsure, guess, evidence, images, notices: notices?.map(noticeText), error } };
    },
    open: async (bytes, isCutShort) => new JsonLines(utf8(bytes), fits, isCutShort),
  };
}

/** Lines stay text until they are read, which takes a fraction of the memory. */
class JsonLines implements Document, Grid {
  readonly main: Grid = this;
  readonly lists = new Map<string, Grid>();
  readonly lineOf = jsonLine;
  readonly #opened: string;
  #lines: string[];

  constructor(text: string, fits: (answer: unknown) => boolean, isCutShort: (row: OpenRow) => boolean) {
    this.#opened = text;
    const lines = text.split('\n');
    this.#lines = lines.flatMap((line, i) => {
      const row = parseJson(line);
      if (!line.trim()) return [];
      const isOpen = row === undefined && i === lines.length - 1 && '{"file":'.startsWith(line.slice(0, 8));
      if (isOpen && isCutShort({ text: line, hasAllFields: false, lineOf: jsonLine })) return [];
      if (!isObject(row) || typeof row.file !== 'string') {
        throw new Error(`line ${i + 1} is not a result of mur look --each`);
      }
      if (isAnswered(row) && !fits(row.answer)) {
        throw new Error(`the answer on line ${i + 1} has other fields than this run asks for`);
      }
      return `${line}\n`;
    });
  }

  get length(): number {
    return this.#lines.length;
  }

  has(column: string): boolean {
    return Object.hasOwn(KEYS, column);
  }

  addColumn(): void {}

  get(row: number, column: string): unknown {
    return this.#cells(row)[column];
  }

  set(row: number, column: string, value: unknown): void {
    this.#lines[row] = jsonLine({ ...KEYS, ...this.#cells(row), [column]: value });
  }

  insert(at: number, count: number): void {
    this.#lines = [...this.#lines.slice(0, at), ...Array(count).fill('{}'), ...this.#lines.slice(at)];
  }

  move(from: number[], to: number[]): void {
    moveItems(this.#lines, from, to);
  }

  canMove(): boolean {
    return true;
  }

  hasFormula(): boolean {
    return false;
  }

  isAnswered(row: number): boolean {
    return isAnswered(this.#cells(row));
  }

  async save(): Promise<string | undefined> {
    const text = this.#lines.join('');
    return text === this.#opened ? undefined : text;
  }

  #cells(row: number): Cells {
    return JSON.parse(this.#lines[row] ?? '{}');
  }
}

function isAnswered({ answer, unsure, error }: Cells): boolean {
  return !error && !unsure && answer !== undefined;
}
