// The listing of a till receipt, whose items have no headings: lines that end in an amount, down to their sum.
import type { Line } from '../../media/lines/line.ts';
import { closingAmount, type Entry, entryOf, type Listing, type ListPage, numbersOf, type Row } from './rows.ts';
import { addsUp, sortEntries, sumOf } from './sums.ts';
import { readLabel, roleOf, wordsIn } from './vocabulary.ts';

const HEADINGS = ['description', 'quantity', 'unit price', 'amount'];
/** More lines without an amount end the items. */
const MAX_GAP = 5;
/** How many lines at the top may be no items, such as a time that looks like an amount. */
const MAX_STRAYS = 3;
/** Without a sum, fewer lines are as likely a fare and its tax as a list of prices. */
const MIN_UNSUMMED = 4;
const LEADING_COUNT = /^(\d{1,2})(?: ?[x×*] ?| +)(?=\p{L}{2}|\d)/iu;
/** As in `2 x 1.50`, or `2 @ 1.50`. */
const COUNT_BEFORE_PRICE = /(?:^|\s)(\d+(?:[.,]\d+)?) ?(?:[x×*@]|pcs?|stk)?\s*$/i;
const ONLY_A_PRICE = /^\P{L}*[x×@]\s*\p{Sc}?\d\P{L}*(?:\p{L}{1,4}\P{L}*){0,2}$/iu;

interface Priced<Page extends ListPage> extends Entry<Page> {
  page: Page;
  at: number;
}

export function tillListings<Page extends ListPage>(pages: Page[]): Listing<Page>[] {
  const runs: Priced<Page>[][] = [];
  let gap = Number.POSITIVE_INFINITY;
  for (const page of pages) {
    for (const [at, line] of page.lines.entries()) {
      const isUnitPrice = ONLY_A_PRICE.test(line.text) && amountsIn(line, page) === 1;
      const entry = isUnitPrice ? undefined : entryOf(line, page);
      if (entry && gap > MAX_GAP) runs.push([]);
      if (entry) runs.at(-1)?.push({ ...entry, page, at });
      gap = entry ? 0 : gap + 1;
    }
  }
  return runs.flatMap((run) => {
    const listing = listingOf(run);
    const isPriceList = run.length >= MIN_UNSUMMED && run.every(({ label }) => readLabel(label).kind !== 'tax');
    const namesAny = listing.items.some(
      ({ cells: [name] }) => name && name.text.length > 2 && !readLabel(name.text).isCertain,
    );
    return namesAny && (listing.sums.length || isPriceList) ? [listing] : [];
  });
}

function amountsIn({ text }: Line, page: ListPage): number {
  return numbersOf(text, page).filter(({ kind }) => kind === 'money').length;
}

function listingOf<Page extends ListPage>(run: Priced<Page>[]): Listing<Page> {
  const from = (start: number): Listing<Page> & { total: number } => {
    const entries = run.slice(start);
    const { items, sums, extras } = sortEntries(entries);
    const chosen = items.flatMap((i) => entries[i] ?? []);
    const lines = chosen.flatMap(({ page, at }) => page.lines.slice(Math.max(0, at - 2), at + 2));
    const isNameBelow = chosen.slice(0, 1).some(({ page, at }) => isHeader(page.lines[at - 1]?.text ?? ''));
    const total = sumOf(chosen.map(({ amount }) => amount));
    return {
      headings: HEADINGS,
      items: chosen.map((it) => rowOf(it, isNameBelow)),
      lines: new Set(lines),
      sums,
      extras,
      total,
    };
  };
  const whole = from(0);
  for (let start = 0; start <= MAX_STRAYS; start++) {
    const listing = start ? from(start) : whole;
    if (listing.items.length > Math.min(start, 1) && addsUp(listing.total, listing)) return listing;
  }
  return whole;
}

function rowOf<Page extends ListPage>({ page, at, amount: value }: Priced<Page>, isNameBelow: boolean): Row<Page> {
  const { text, box } = page.lines[at] as Line;
  const { start = 0, end = 0 } = closingAmount(text, page) ?? {};
  const before = text.slice(0, start);
  const amount = (value < 0 ? '-' : '') + text.slice(start, end);

  const last = numbersOf(before, page).findLast(({ kind }) => kind === 'money');
  const price = last && /^\P{L}*(?:\p{L}{1,3}\P{L}*)?$/u.test(before.slice(last.end)) ? last : undefined;
  const words = before.slice(0, price?.start).replace(/(?:[\s\p{Sc}(−–:@-]|\bRM)+$/u, '');
  const counted = price || / {2}\d+ ?[x×]?$/i.test(words) ? COUNT_BEFORE_PRICE.exec(words) : null;
  const own = words.slice(0, counted?.index);
  const name = /\p{L}{3}/u.test(own) ? own : (nameNear(page, at, isNameBelow) ?? own);
  const leading = LEADING_COUNT.exec(name);
  const description = name.slice(leading?.[0].length).replace(/\s+/g, ' ').trim();
  const texts = [
    description,
    counted?.[1] ?? leading?.[1] ?? '',
    price ? before.slice(price.start, price.end) : '',
    amount,
  ];
  return { page, cells: texts.map((it) => ({ text: it, box })) };
}

/** A name that is too long for its line stands above its figures or below them, perhaps beyond a bar code. */
function nameNear(page: ListPage, at: number, isBelow: boolean): string | undefined {
  const texts = [1, 2].map((step) => page.lines[isBelow ? at + step : at - step]?.text ?? '');
  const near = texts.find((text) => /\p{L}{3}/u.test(text) || closingAmount(text, page));
  return near && !closingAmount(near, page) && !isHeader(near) && !/\d:\d\d/.test(near) ? near : undefined;
}

function isHeader(text: string): boolean {
  return (
    new Set(
      wordsIn(text)
        .split(' ')
        .flatMap((word) => roleOf(word) ?? []),
    ).size > 1
  );
}
