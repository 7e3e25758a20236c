import { decodeText } from '../base/text.ts';
import { withoutPictures } from '../media/embedded-base64.ts';
import { sniff } from '../media/file-type.ts';
import { activeMasker } from '../media/masker.ts';

export const MAX_TEXT_BYTES = 512 * 1024;

export interface Excerpt {
  text: string;
  /** When it was cut for size: the number of the first line of which it holds nothing. */
  cutAt?: number;
  /** Its only line is too long, and stops in the middle. */
  midLine?: boolean;
}

/** `undefined` for a file that is not UTF-8 text, even if its bytes happen to decode as that. */
export function textIn(bytes: Buffer): string | undefined {
  const type = sniff(bytes);
  return !type || type.isText || type.mimeType.startsWith('text/') ? decodeText(bytes) : undefined;
}

/** `limit` lines from line `offset` on, within `maxBytes`; `undefined` when the text has no such line. */
export function excerpt(whole: string, offset: number, limit: number, maxBytes: number): Excerpt | undefined {
  const plain = withoutPictures(whole);
  const text = activeMasker()?.text(plain) ?? plain;
  const start = skipLines(text, 0, offset - 1);
  if (start >= text.length && offset > 1) return undefined;
  const wanted = text.slice(start, skipLines(text, start, limit));

  const { read } = new TextEncoder().encodeInto(wanted, new Uint8Array(maxBytes));
  if (read === wanted.length) return { text: wanted };
  const wholeLines = wanted.slice(0, wanted.lastIndexOf('\n', read - 1) + 1);
  if (!wholeLines) return { text: wanted.slice(0, read), cutAt: offset + 1, midLine: true };
  return { text: wholeLines, cutAt: offset + wholeLines.split('\n').length - 1 };
}

function skipLines(text: string, from: number, lines: number): number {
  let at = from;
  for (let skipped = 0; skipped < lines && at < text.length; skipped++) at = text.indexOf('\n', at) + 1 || text.length;
  return at;
}
