// Results without `--out`: each line once those before it are there.
import type { Outcome } from './batch.ts';
import type { Cells, Format } from './formats/format.ts';
import type { Asking } from './remarks.ts';

export class Printer {
  readonly #format: Format;
  readonly #lineOf: (cells: Cells) => string;
  readonly #write: (text: string) => void;
  readonly #waiting = new Map<number, string>();
  #next = 0;
  /** It waits for the first row, so that the lines of a download do not come between them. */
  #header = '';

  private constructor(format: Format, lineOf: (cells: Cells) => string, write: (text: string) => void) {
    this.#format = format;
    this.#lineOf = lineOf;
    this.#write = write;
  }

  static async open(format: Format, { evidence }: Asking, write: (text: string) => void): Promise<Printer> {
    const document = await format.open(Buffer.alloc(0), () => false);
    if (!document.lineOf) throw new Error('This format cannot be printed.');
    if (evidence) document.main.addColumn('check');
    const printer = new Printer(format, document.lineOf, write);
    printer.#header = String((await document.save()) ?? '');
    return printer;
  }

  add({ file, place, result }: Outcome): void {
    const format = this.#format;
    this.#waiting.set(place, result ? this.#lineOf(format.rowOf(format.nameOf(file), result).cells) : '');
    while (this.#waiting.has(this.#next)) this.#print(this.#next++);
  }

  /** After an interruption, some wait for a line that never came. */
  finish(): void {
    for (const place of [...this.#waiting.keys()].sort((a, b) => a - b)) this.#print(place);
    if (this.#header) this.#print(this.#next);
  }

  #print(place: number): void {
    this.#write(this.#header + (this.#waiting.get(place) ?? ''));
    this.#header = '';
    this.#waiting.delete(place);
  }
}
