// All that reaches the terminal goes through here, so that no control character from outside ever does.
import { fstatSync } from 'node:fs';
import type { Failure } from '../base/errors.ts';
import { jsonLine, printable } from '../base/text.ts';

const { stdout, stderr } = process;
const COLOURS = { red: 31, green: 32, dim: 2 };
export type Colour = keyof typeof COLOURS;

const canDraw = Boolean(stderr.isTTY) && process.env.TERM !== 'dumb';
const hasColour = canDraw && !process.env.NO_COLOR;
const ERASE_LINE = '\r\x1b[K';
const LINES_A_WRITE = 500;

/** The line that is redrawn in place, below all else. */
let status = '';
/** Streamed text has left the cursor in the middle of a line. */
let midLine = false;

/** Whether stdout and stderr go to the same terminal, pipe or file. */
export function isOneOutput(): boolean {
  const [out, err] = [fstatSync(stdout.fd), fstatSync(stderr.fd)];
  return out.dev === err.dev && out.ino === err.ino;
}

/** A result, on stdout. */
export function print(text: string): void {
  write(`${text}\n`);
}

export function printLines(lines: Iterable<string>): void {
  const waiting: string[] = [];
  for (const line of lines) if (waiting.push(line) === LINES_A_WRITE) print(waiting.splice(0).join('\n'));
  if (waiting.length) print(waiting.join('\n'));
}

export function printJson(value: unknown): void {
  write(jsonLine(value));
}

/** A piece of a result, which need not end its line. */
export function write(text: string): void {
  const clean = printable(text);
  if (!clean) return;
  aboveStatus(() => stdout.write(clean));
  midLine = !clean.endsWith('\n');
}

export function printPageBreak(): void {
  aboveStatus(() => stdout.write('\f'));
}

export function endLine(): void {
  if (midLine) write('\n');
}

/** Anything but a result, on stderr. */
export function tell(text: string, colour?: Colour): void {
  endLine();
  const clean = printable(text);
  aboveStatus(() => stderr.write(`${colour && hasColour ? `\x1b[${COLOURS[colour]}m${clean}\x1b[0m` : clean}\n`));
}

/** A question, on stderr, with the cursor left after it. */
export function tellPrompt(text: string): void {
  setStatus('');
  endLine();
  stderr.write(printable(text));
}

export function tellAll(lines: readonly string[]): void {
  for (const line of lines) tell(line);
}

export function complain({ message }: Failure): void {
  setStatus('');
  tell(`mur: ${message}`, 'red');
}

/** Gives `false` where nothing can be redrawn, as in a pipe. */
export function setStatus(line: string): boolean {
  if (!canDraw || line === status) return canDraw;
  endLine();
  status = printable(line).slice(0, (stderr.columns || 80) - 1);
  stderr.write(ERASE_LINE + status);
  return true;
}

function aboveStatus(output: () => void): void {
  if (status) stderr.write(ERASE_LINE);
  output();
  if (status) stderr.write(status);
}

export function printTable(rows: string[][]): void {
  for (const line of tableLines(rows)) print(line);
}

export function tableLines(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
