// Finds a query among a page's lines. Case, accents and spacing do not matter; letters and digits do.
import { type Region, union } from '../../vision/geometry.ts';
import { folded } from '../folded.ts';
import type { PageLines, TextLine } from '../result.ts';

export interface Hit {
  page: number;
  /** The time of a video's frame, in seconds. */
  at?: number;
  /** The line, or the lines that the words run over. */
  text: string;
  box: Region;
}

/** A hyphen may only be there because a line ended. */
const SPACING = /[\s-]/g;

/** Scripts without capitals mostly have no spaces between their words either. */
const WORD_PART = String.raw`[\p{Ll}\d]`;

/** Two spaces between digits part the cells of a row. */
const GAP = String.raw`(?!(?<=\d) {2}\d)[\s-]*`;

/** A text holds a query only if its compact form holds the query's. */
export function compact(text: string): string {
  return folded(text).replace(SPACING, '');
}

export function hitsIn({ page, at, lines }: Pick<PageLines, 'page' | 'at' | 'lines'>, query: string): Hit[] {
  const texts = lines.map(({ text }) => folded(text));
  const matches = new Map<number, TextLine[]>();
  let [line, lineEnd] = [0, texts[0]?.length ?? 0];
  for (const { 0: found, index } of texts.join('\n').matchAll(patternOf(query))) {
    while (index > lineEnd) lineEnd += 1 + (texts[++line]?.length ?? 0);
    const covered = lines.slice(line, line + found.split('\n').length);
    if (covered.length > (matches.get(line)?.length ?? 0)) matches.set(line, covered);
  }
  return [...matches.values()].map((covered) => ({
    page,
    ...(at !== undefined && { at }),
    text: covered.map(({ text }) => text).join(' '),
    box: covered.map(({ box }) => box).reduce(union),
  }));
}

/** A line that stays on the screen through several frames of a video is found once, when it comes. */
export function firstSightings(hits: Hit[]): Hit[] {
  const seen = new Set(hits.flatMap(({ page, at, text }) => (at === undefined ? [] : `${page} ${text}`)));
  return hits.filter(({ page, text }) => !seen.has(`${page - 1} ${text}`));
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
  const spaced = `(?<!${WORD_PART})${escaped(letters).join(GAP)}(?!${WORD_PART})`;
  const [before, after] = [/^\d/.test(letters) ? '(?<!\\d)' : '', /\d$/.test(letters) ? '(?!\\d)' : ''];
  return new RegExp(`${before}(?:${asTyped}|${spaced})${after}`, 'gu');
}
