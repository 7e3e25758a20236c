// Lists of pages as people write them: `2-4,9`.

/** The first and the last page, from 1. */
export type PageRange = [first: number, last: number];

/** What an open end such as `5-` stands for. No document is longer. */
const LAST = 1_000_000;

export const PAGES_FORM = 'Give pages from 1, such as 3 or 2-4,9.';

/** `undefined` when it is no such list. */
export function parsePages(written: string): PageRange[] | undefined {
  const pieces = written.replace(/\s*[-–—]\s*(?=\d|,|$)/g, '-').split(/[\s,;]+/);
  const ranges = pieces.filter(Boolean).map((piece): PageRange => {
    const [, first, dash, last] = /^(\d{1,6})(-)?(\d{1,6})?$/.exec(piece) ?? [];
    return [Number(first), dash ? Number(last ?? LAST) : Number(first)];
  });
  return ranges.length && ranges.every(([first, last]) => first >= 1 && last >= first) ? ranges : undefined;
}

/** The pages of a document that the ranges name, ascending and each once. All, without ranges. */
export function pagesWithin(count: number, ranges: PageRange[] = [[1, count]]): number[] {
  const all = Array.from({ length: count }, (_, i) => i + 1);
  return all.filter((page) => ranges.some(([first, last]) => page >= first && page <= last));
}

export function firstPageOf(ranges: PageRange[]): number {
  return Math.min(...ranges.map(([first]) => first));
}

/** The fewest ranges that name these pages. */
export function rangesOf(pages: number[]): PageRange[] {
  const ranges: PageRange[] = [];
  for (const page of pages.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === page - 1) last[1] = page;
    else ranges.push([page, page]);
  }
  return ranges;
}

/** `2–4, 9`. */
export function formatRanges(ranges: PageRange[]): string {
  return ranges.map(([first, last]) => (first === last ? first : `${first}–${last === LAST ? '' : last}`)).join(', ');
}

/** As a shell takes them: `2-4,9`. */
export function writePages(pages: number[]): string {
  return formatRanges(rangesOf(pages)).replaceAll('–', '-').replaceAll(' ', '');
}

/** `page 3`, `pages 2–4, 9`. */
export function formatPages(pages: number[]): string {
  return `${pages.length === 1 ? 'page' : 'pages'} ${formatRanges(rangesOf(pages))}`;
}
