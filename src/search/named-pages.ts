import { pagesWithin, parsePages } from '../media/page-ranges.ts';

const PAGE_WORD = String.raw`(?<![\p{L}\d])(?:pages?|pp?\.|slides?|seiten?|p[aá]ginas?|pagine|strona|stronie|sida|sidan)`;
const AND = String.raw` ?(?:,|&|\b(?:and|or|und|et|y)\b)`;
const TO = String.raw` ?(?:[-–]|\b(?:to|through|bis)\b)`;
const LIST = new RegExp(
  String.raw`${PAGE_WORD} ?(\d+(?:(?:${AND}|${TO}){1,3} ?\d+){0,100})|(?<!\d)(\d+) ?(?:页|頁|ページ|페이지)`,
  'giu',
);

/** The pages that a question names, as in "on pages 3 and 7" or "the last page". */
export function namedPages(question: string, count: number): number[] {
  const lists = [...question.replace(/\s+/g, ' ').matchAll(LIST)].map(([, list, single = '']) =>
    (list ?? single).replace(new RegExp(TO, 'gi'), '-').replace(new RegExp(AND, 'gi'), ','),
  );
  const numbered = lists.flatMap((list) => pagesWithin(count, parsePages(list) ?? []));
  const first = /\b(first|front|title|cover) page\b/i.test(question) ? [1] : [];
  const last = /\b(last|final|back) page\b/i.test(question) ? [count] : [];
  return [...new Set([...numbered, ...first, ...last])];
}
