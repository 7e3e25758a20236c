// Cuts out of a page every piece of text that might be a firm's name. `sellers.ts` weighs them.

import type { CharRange } from '../char-range.ts';
import { type DocumentPage, type Piece, phraseSpans, sharesColumn, type TextLocation } from '../document.ts';
import { findWords } from '../locate/words.ts';
import { BEFORE_NAME, entriesOf, LEGAL_FORMS, SHARED_HOSTS, SHORT_LEGAL_FORMS } from './vocabulary.ts';

export interface Name extends TextLocation {
  /** `greeting`: it follows words such as "Welcome to". `host`: a web or mail address has the same letters. */
  cutFrom: 'phrase' | 'greeting' | 'host' | 'lines';
}

/** Names are looked for on this many lines from the top of a page, and from its foot. */
const MAX_LINES = 80;
/** A logo's words may be stacked this high, within the first lines. */
const STACK = { lines: 3, within: 10, words: 4 };
const MAX_LENGTH = 70;

/** OCR drops dots and spaces, and gives 0 for O and 8 for B. */
const formPattern = (form: string): string =>
  form
    .replaceAll('.', '\\. ?')
    .replace(/(?<!\?) (?!\?)/g, '[., ]{0,2}')
    .replaceAll('o', '[o0]')
    .replace(/(?<=sd|bh)$|b(?=hd)/, '[b8]');
const LEGAL_FORM = [
  new RegExp(
    String.raw`(?:(?<!\p{L})|(?=sdn|gmbh))(?:${entriesOf(LEGAL_FORMS).map(formPattern).join('|')})(?!\p{L})\.?`,
    'giu',
  ),
  new RegExp(
    String.raw`(?<=\p{L}{2},? )(?:${entriesOf(SHORT_LEGAL_FORMS).join('|')})(?= ?$| ?[,(]| [-&])|^UAB(?= )`,
    'gu',
  ),
];
const GREETING = new RegExp(String.raw`\b(?:${entriesOf(BEFORE_NAME).join('|')})\b:? *`, 'i');
const HOST =
  /(?:@|www\. ?|https?:\/\/|(?<![\w.@-])(?=[a-z-]{4,}\.(?:com|at|de|fr|nl|es|se|eu|co\.uk)\b))(?:[\w-]+\.)*?([a-z][\w-]+)\. ?(?:com?\.)?[a-z]{2,4}\b(?!\.\w)/gi;
const SHARED = new Set(entriesOf(SHARED_HOSTS));
/** Parts a name from a branch, an address or a number. */
const SEPARATOR = / [-–—*/] |\s*[|·•]\s*|, |[:=] ?| ?#(?= ?\d)| ?\((?=[^)]*\d{3})| (?=\d{4})/g;
/** OCR reads a star or an emblem as a lone Chinese character. */
const LETTER = String.raw`(?!(?<!\S)\p{sc=Han}(?!\S))[\p{L}\d]`;
const TRIMMED = new RegExp(String.raw`${LETTER}(?:.*(?:${LETTER}|(?<=\(.*)\)|(?<=\.\p{L})\.))?`, 'u');

export function namesOn(page: DocumentPage): Name[] {
  const count = page.lines.length;
  return page.lines.flatMap((row, line): Name[] => {
    if (line >= MAX_LINES && line < count - MAX_LINES) return [];
    const named = (cutFrom: Name['cutFrom'], span: CharRange): Name => ({ page, pieces: [{ line, ...span }], cutFrom });
    const spans: CharRange[] = phraseSpans(row);
    // OCR parts the words of a logo, whose gaps are wide.
    if (spans.length > 1 && line < STACK.within && /^[\p{sc=Latin} &'’.-]+$/u.test(row.text))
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

/** Where its last legal form ends, such as "Ltd" or "GmbH & Co. KG". */
export function legalFormEnd(text: string): number | undefined {
  const ends = LEGAL_FORM.flatMap((form) => [...text.matchAll(form)].map((it) => it.index + it[0].length));
  return ends.length ? Math.max(...ends) : undefined;
}

export function withoutLegalForm(text: string): string {
  return LEGAL_FORM.reduce((rest, form) => rest.replace(form, ''), text);
}

/** The part of each web or mail address that its owner chose. */
export function hostsIn(text: string): string[] {
  return [...text.matchAll(HOST)].map(([, host = '']) => host.toLowerCase()).filter((host) => !SHARED.has(host));
}

function partsOf(line: string, { start, end }: CharRange): CharRange[] {
  const text = line.slice(start, end);
  // "Harbour Books, Inc." is one name.
  const cuts = [...text.matchAll(SEPARATOR)].filter(
    ({ index, 0: mark }) =>
      !/^\W*$/.test(withoutLegalForm(`ab ${text.slice(index + mark.length).split(/[,(]/)[0]}`).slice(3)) ||
      /\d/.test(text.slice(index)),
  );
  const starts = [0, ...cuts.map((it) => it.index + it[0].length)];
  return starts.flatMap((from, i) => {
    const part = text.slice(from, cuts[i]?.index);
    const formEnd = part.startsWith('UAB') ? undefined : legalFormEnd(part);
    const { 0: name = '', index = 0 } = TRIMMED.exec(part.slice(0, formEnd)) ?? {};
    const isName = /\p{L}.*\p{L}/u.test(name) && name.length <= MAX_LENGTH && !hostsIn(name).length;
    return isName
      ? { start: start + from + index, end: start + from + Math.max(index + name.length, formEnd ?? 0) }
      : [];
  });
}

/** A name over several lines: a logo, or a long name whose last line has little more than its legal form. */
function stacksFrom(page: DocumentPage, first: number): Name[] {
  if (first >= STACK.within) return [];
  return page.lines
    .slice(first, first + 1)
    .flatMap(phraseSpans)
    .flatMap((top) => {
      const [head, other] = partsOf(page.lines[first]?.text ?? '', top);
      if (!head || other || /\d/.test(top.phrase.text)) return [];
      const pieces: [Piece, ...Piece[]] = [{ line: first, ...head }];
      // The end of the first line may hold what joins it to the next.
      if (/(?:&|\([^)]*)$/.test(top.phrase.text)) pieces[0].end = top.end;
      const stacks: Name[] = [];
      for (const [i, row] of page.lines.slice(first + 1, first + STACK.lines).entries()) {
        const below = phraseSpans(row).find(({ phrase }) => sharesColumn(phrase.box, top.phrase.box));
        const [part] = below ? partsOf(row.text, below) : [];
        if (!below || !part || part.start > below.start + 2) break;
        const text = row.text.slice(part.start, part.end);
        if (/^\D{0,4}\d{4}/.test(row.text.slice(part.end, below.end).replace(/\(.*/, '')) && !legalFormEnd(text)) break;
        if (/\d/.test(text) || withoutLegalForm(text).trim().split(' ').length > STACK.words) break;
        const isWhole = /^[(&]/.test(below.phrase.text) || below.phrase.text === `${text})`;
        pieces.push({
          line: first + 1 + i,
          start: isWhole ? below.start : part.start,
          end: row.text[part.end] === ')' ? part.end + 1 : part.end,
        });
        stacks.push({ page, pieces: [...pieces], cutFrom: 'lines' });
      }
      return stacks;
    });
}
