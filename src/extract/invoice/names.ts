// Cuts out of a page every piece of text that might be a firm's name. `sellers.ts` weighs them.

import type { Region } from '../../image/geometry.ts';
import type { CharRange } from '../char-range.ts';
import { type DocumentPage, type Piece, phraseSpans, sharesColumn, type TextLocation } from '../document.ts';
import { wordsOf } from '../labels.ts';
import { findWords } from '../locate/words.ts';
import { hasLegalForm, keyOf, legalFormEnd, withoutLegalForm } from './legal-forms.ts';
import { headWords, isTitle } from './letterhead.ts';
import { BEFORE_NAME, entriesOf, SHARED_HOSTS } from './vocabulary.ts';

export interface Name extends TextLocation {
  /** `greeting`: it follows words such as "Welcome to". `host`: a web or mail address has the same letters. */
  cutFrom: 'phrase' | 'greeting' | 'host' | 'lines';
}

/** Names are looked for on this many lines from the top of a page, and from its foot. */
const MAX_LINES = 80;
/** A longer line is a paragraph. */
const MAX_LINE_LENGTH = 250;
/** A logo's words may be stacked this high, within the first lines. */
const STACK = { lines: 3, within: 10, words: 4 };
const MAX_LENGTH = 70;

const GREETING = new RegExp(String.raw`\b(?:${entriesOf(BEFORE_NAME).join('|')})\b:? *`, 'i');
const HOST =
  /(?:@|www\. ?|https?:\/\/|(?<![\w.@-])(?=[a-z-]{4,}\.(?:com|at|de|fr|nl|es|se|eu|co\.uk)\b))(?:[\w-]+\.)*?([a-z][\w-]+)\. ?(?:com?\.)?[a-z]{2,4}\b(?!\.\w)/gi;
const SHARED = new Set(entriesOf(SHARED_HOSTS));
/** Parts a name from a branch, an address or a number. */
const SEPARATOR = / [-–—*/] |\s*[|·•]\s*|, |[:=] ?| ?#(?= ?\d)| ?\((?=[^)]*\d{3})| (?=\d{4})/g;
/** In a sentence, a firm's name starts with its first capital. */
const RUNNING_TEXT = /^(?:\p{Ll}+ )+(?=\p{Lu}.* )/u;
/** OCR reads a star or an emblem as a lone Chinese character. */
const LETTER = String.raw`(?!(?<!\S)\p{sc=Han}(?!\S))[\p{L}\d]`;
const TRIMMED = new RegExp(
  String.raw`${LETTER}(?:.*(?:${LETTER}|(?<=\(.*)\)|(?<=\S ["“„].*)["”“]|(?<=\.\p{L})\.))?`,
  'u',
);

export function namesOn(page: DocumentPage): Name[] {
  const count = page.lines.length;
  return page.lines.flatMap((row, line): Name[] => {
    if ((line >= MAX_LINES && line < count - MAX_LINES) || row.text.length > MAX_LINE_LENGTH) return [];
    const named = (cutFrom: Name['cutFrom'], span: CharRange): Name => ({ page, pieces: [{ line, ...span }], cutFrom });
    const spans: CharRange[] = phraseSpans(row);
    // OCR parts the words of a logo, whose gaps are wide. A title beside a name is no word of it.
    const hasTitle = row.phrases.some(({ text }) => isTitle(text));
    if (spans.length > 1 && !hasTitle && line < STACK.within && /^[\p{sc=Latin} &'’.-]+$/u.test(row.text))
      spans.push({ start: 0, end: row.text.length });
    const isGreeted = GREETING.exec(page.lines[line - 1]?.text ?? '');
    const followsGreeting = isGreeted && isGreeted.index + isGreeted[0].length === isGreeted.input.length;
    const inLine = spans.flatMap((span) => {
      const greeting = GREETING.exec(row.text.slice(span.start, span.end));
      const start = span.start + (greeting ? greeting.index + greeting[0].length : 0);
      const cutFrom = greeting || followsGreeting ? 'greeting' : 'phrase';
      return partsOf(row.text, { start, end: span.end }).map((part) => named(cutFrom, part));
    });
    return [...inLine, ...stacksFrom(page, line)];
  });
}

/** Wherever the pages spell out the host of one of their addresses, as "White Castle" does whitecastle.com. */
export function namesOfHosts(hosts: string[], pages: DocumentPage[]): Name[] {
  const isAddress = (place: TextLocation): number =>
    Number(hostsIn(place.page.lines[place.pieces[0].line]?.text ?? '').length > 0);
  return hosts.flatMap((host) => {
    const [place] = findWords(host, pages)
      .filter(({ edits, pieces }) => !edits && pieces.length === 1)
      .sort((a, b) => isAddress(a) - isAddress(b));
    return place ? { page: place.page, pieces: place.pieces, cutFrom: 'host' } : [];
  });
}

/** The part of each web or mail address that its owner chose. */
export function hostsIn(text: string): string[] {
  return [...text.matchAll(HOST)].map(([, host = '']) => host.toLowerCase()).filter((host) => !SHARED.has(host));
}

/** The pieces of a phrase between its separators, each trimmed to a name. */
function partsOf(line: string, { start, end }: CharRange): CharRange[] {
  const text = line.slice(start, end);
  const cuts = [...text.matchAll(SEPARATOR)].filter(
    ({ index, 0: mark }) => !isLegalForm(text.slice(index + mark.length)),
  );
  const starts = [0, ...cuts.map((it) => it.index + it[0].length)];
  return starts.flatMap((from, i) => {
    const name = nameIn(text.slice(from, cuts[i]?.index));
    return name ? { start: start + from + name.start, end: start + from + name.end } : [];
  });
}

/** Whether the text up to its next comma is nothing else, as in "Harbour Books, Inc., Falmouth". */
function isLegalForm(text: string): boolean {
  const [first = ''] = text.split(/[,(]/);
  return /\p{L}/u.test(first) && keyOf(`Name ${first}`) === 'name';
}

function nameIn(part: string): CharRange | undefined {
  // After its legal form, a name may have another in brackets.
  const formEnd = legalFormEnd(part.replace(/\(.*/, '')) ?? legalFormEnd(part);
  const lead = (formEnd && leadOf(part)) || 0;
  const { 0: name = '', index = 0 } = TRIMMED.exec(part.slice(lead, formEnd)) ?? {};
  const isName = /\p{L}.*\p{L}/u.test(name) && name.length <= MAX_LENGTH && !hostsIn(name).length;
  return isName ? { start: lead + index, end: formEnd ?? lead + index + name.length } : undefined;
}

/** The length of the sentence before a firm's name. A name may start in lower case too, as "salt and pepper Dining Ltd" does. */
function leadOf(part: string): number {
  const [lead = ''] = RUNNING_TEXT.exec(part) ?? [];
  const { tags, unknown } = headWords.read(wordsOf(lead));
  const hasOwnWords = unknown.length > 0 && unknown.length <= 2 && unknown.every(({ length }) => length > 3);
  return hasOwnWords && [...tags.keys()].every((tag) => tag === 'article') ? 0 : lead.length;
}

/** What may be a name over several lines: a logo, or a long name whose last line has little more than its legal form. */
function stacksFrom(page: DocumentPage, first: number): Name[] {
  const row = page.lines[first];
  if (!row || first >= STACK.within) return [];
  return phraseSpans(row).flatMap((top) => {
    const [head, other] = partsOf(row.text, top);
    if (!head || other || /\d/.test(top.phrase.text)) return [];
    const pieces: Name['pieces'] = [
      { line: first, start: head.start, end: top.phrase.text.endsWith('&') ? top.end : head.end },
    ];
    const stacks: Name[] = [];
    for (let line = first + 1; line < first + STACK.lines; line++) {
      const piece = continuationOn(page, line, top.phrase.box);
      if (!piece) break;
      pieces.push(piece);
      stacks.push({ page, pieces: [...pieces], cutFrom: 'lines' });
    }
    return stacks;
  });
}

/** A few words in the same column, with no figure among them but a registration number at their end. */
function continuationOn(page: DocumentPage, line: number, column: Region): Piece | undefined {
  const row = page.lines[line];
  const span = row && phraseSpans(row).find(({ phrase }) => sharesColumn(phrase.box, column));
  const [part] = span ? partsOf(row.text, span) : [];
  if (!span || !part || part.start > span.start + 2) return undefined;
  const [text, rest] = [row.text.slice(part.start, part.end), row.text.slice(part.end, span.end)];
  if (/\d/.test(text) || (/^ ?\d/.test(rest) && !hasLegalForm(text))) return undefined;
  // A comma after it shows a town or a street.
  if (rest.startsWith(',') && !hasLegalForm(text)) return undefined;
  if (withoutLegalForm(text).trim().split(' ').length > STACK.words) return undefined;
  const start = /^[(&]/.test(span.phrase.text) ? span.start : part.start;
  return { line, start, end: rest.startsWith(')') ? part.end + 1 : part.end };
}
