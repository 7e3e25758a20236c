// Finds a query among a page's lines. Case, accents and spacing do not matter; letters and digits do.
import { readingsOf } from '../base/notations.ts';
import { union } from '../image/geometry.ts';
import { folded } from '../text/folded.ts';
import type { PageLines, TextLine } from '../text/result.ts';

/** Its text is the line, or the lines that the words run over. */
export interface Hit extends TextLine {
  /** The path inside the file, for one that is attached to it. */
  inner?: string;
  page: number;
  /** The time of a video's frame, in seconds. */
  at?: number;
}

/** A hyphen may only be there because a line ended. */
const SPACING = /[\s-]/g;

/** Scripts without capitals mostly have no spaces between their words either. */
const WORD_PART = String.raw`[\p{Ll}\d]`;

/** Two spaces between digits part the cells of a row. */
const GAP = String.raw`(?!(?<=\d) {2}\d)[\s-]*`;

/** Digits with the marks that may join them. A space joins thousands only in what is plainly an amount. */
const FIGURE = /(?<![\d.,])\d{1,3}(?: \d{3})+(?:,\d\d(?!\d)|(?=(?:\.\d\d)? ?\p{Sc}))|\d+(?:[.,']\d+)+/gu;

/** A month with its year, and an IP address, though dots may group thousands in the same way. */
const NO_NUMBER = /^\d\d?\.(?:19|20)\d\d$|^(?:(?:[01]?\d\d?|2[0-4]\d|25[0-5])(?:\.|$)){4}$/;

/** A text holds a query only if its index form holds the query's. */
export function indexForm(text: string): string {
  return compact(text).replace(/[.,']/g, '');
}

export function compact(text: string): string {
  return folded(text).replace(SPACING, '');
}

export type SearchedPage = Pick<PageLines, 'inner' | 'page' | 'at' | 'lines'>;

export function hitsIn({ inner, page, at, lines }: SearchedPage, query: string): Hit[] {
  const texts = lines.map(({ text }) => folded(text));
  const matches = new Map<number, TextLine[]>();
  let [line, lineEnd] = [0, texts[0]?.length ?? 0];
  const whole = texts.join('\n');
  for (const { 0: found, index } of whole.matchAll(patternOf(query))) {
    while (index > lineEnd) lineEnd += 1 + (texts[++line]?.length ?? 0);
    if (cutsNumber(whole, index, index + found.length)) continue;
    const covered = lines.slice(line, line + found.split('\n').length);
    if (covered.length > (matches.get(line)?.length ?? 0)) matches.set(line, covered);
  }
  return [...matches.values()].map((covered) => ({
    ...(inner && { inner }),
    page,
    ...(at !== undefined && { at }),
    text: covered.map(({ text }) => text).join(' '),
    ...(covered[0]?.box && { box: covered.flatMap(({ box }) => box ?? []).reduce(union) }),
  }));
}

/** `250` is not in `1,250.00` or `250,000`, but is in `250.00`. A date or a version is no number, so its parts count. */
export function cutsNumber(text: string, start: number, end: number): boolean {
  const from = text.lastIndexOf('\n', start) + 1;
  const to = text.indexOf('\n', end);
  return [...text.slice(from, to < 0 ? undefined : to).matchAll(FIGURE)].some(({ 0: figure, index }) => {
    const [first, last] = [from + index, from + index + figure.length];
    const cutsStart = start > first && start < last && /\d/.test(text.charAt(start));
    const cutsEnd = end > first && end < last && /^[.,' ]\d{3}(?!\d)|^,\d\d,/.test(text.slice(end, last));
    return (cutsStart || cutsEnd) && readingsOf(figure).length > 0 && !NO_NUMBER.test(figure);
  });
}

/** A line that stays on the screen through several frames of a video is found once, when it comes. */
export function firstAppearances(hits: Hit[]): Hit[] {
  const seen = new Set(hits.flatMap(({ page, at, text }) => (at === undefined ? [] : `${page} ${text}`)));
  return hits.filter(({ page, at, text }) => at === undefined || !seen.has(`${page - 1} ${text}`));
}

/**
 * As typed, the query may stand anywhere, also inside a word. Spaced in another way it must be whole words, or
 * "the 4021" would hold "E4021". A run of digits never matches a part of a longer one.
 */
function patternOf(query: string): RegExp {
  const escaped = (text: string): string[] => [...text].map((it) => it.replace(/[$()*+./?[\\\]^{|}]/, '\\$&'));
  const letters = compact(query);
  const asTyped = folded(query)
    .split(SPACING)
    .filter(Boolean)
    .map((word) => escaped(word).join(''))
    .join('[\\s-]*');
  // 1250 is also printed as 1,250.
  const gapBefore = (rest: string): string => (/^(?:\d{3})+(?!\d)/.test(rest) ? `(?:(?<=\\d)[.,']|${GAP})` : GAP);
  const apart = escaped(letters).map((it, i, all) => (i ? gapBefore(all.slice(i).join('')) : '') + it);
  const spaced = `(?<!${WORD_PART})${apart.join('')}(?!${WORD_PART})`;
  const [before, after] = [/^\d/.test(letters) ? '(?<!\\d)' : '', /\d$/.test(letters) ? '(?!\\d)' : ''];
  return new RegExp(`${before}(?:${asTyped}|${spaced})${after}`, 'gu');
}
