import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { MurError, messageOf, systemCode } from './errors.ts';

/** The text of UTF-8 bytes, without a byte order mark; `undefined` for any other bytes. */
export function decodeText(bytes: Uint8Array): string | undefined {
  if (bytes.includes(0)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** A file that a person wrote; `undefined` if there is none. */
export function readTextFile(path: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw new MurError('bad-config', `Cannot read ${path} (${systemCode(error) ?? messageOf(error)}).`);
  }
  const text = decodeText(bytes);
  if (text === undefined) throw new MurError('bad-config', `${path} is not UTF-8 text.`, 'Save it as UTF-8.');
  return text;
}

/** The first bytes of a file that may be large, as text. */
export function readStart(path: string, bytes: number): string {
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(bytes)];
  try {
    return start.toString('utf8', 0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

/** `undefined` when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Control characters, and those that reorder a line. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal will only show. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '');
}

/** Text that a terminal will only show, with the rest spelt out as JSON would. */
export function escaped(text: string): string {
  return text.replace(UNPRINTABLE, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** One line of JSON. JSON itself escapes only some control characters. */
export function jsonLine(value: unknown): string {
  return `${escaped(JSON.stringify(value))}\n`;
}

const MAX_QUOTED_CHARACTERS = 300;

/** Another program's words on one line, without a secret or a picture that it echoed. */
export function quoted(text: string, secrets: (string | undefined)[]): string {
  const words = secrets.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, '[key]') : rest), text);
  const line = words
    .slice(0, 100 * MAX_QUOTED_CHARACTERS)
    .replace(/[\w+/-]{100,}=*/g, '[…]')
    .replace(/[\s\p{Cc}\ufffd]+/gu, ' ')
    .trim();
  return line.length > MAX_QUOTED_CHARACTERS ? `${line.slice(0, MAX_QUOTED_CHARACTERS)}…` : line;
}
