// A page's lines as the text that is ranked, and that a model gets.
import { createHash } from 'node:crypto';
import type { TextLine } from '../text/result.ts';
import type { IndexedPage, PageEntry } from './page-index.ts';
import { termSplitter } from './terms.ts';

/** A whole paragraph may be one line, and the meaning model reads only the start of a long passage. */
const LINE = /.{1,400}(?: |$)|.{400}/gu;

export function textOfPage({ lines }: { lines: TextLine[] }): string {
  return lines.flatMap(({ text }) => text.match(LINE) ?? []).join('\n');
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 16);
}

export function entryOf(page: IndexedPage, sha256: string, index: number, termsOf = termSplitter()): PageEntry {
  const text = textOfPage(page);
  return { ...page, sha256, index, digest: digestOf(text), terms: termsOf(text) };
}
