// The amounts of a bill in reading order, each with what its label means.
import type { Line } from '../../media/lines/line.ts';
import {
  type DocumentPage,
  isStruck,
  type LocatedDate,
  type LocatedNumber,
  lineOf,
  type ParsedDocument,
} from '../document.ts';
import { wordsOf } from '../labels.ts';
import { numberOf } from '../numbers.ts';
import { type AmountLabel, labelOfAmount, readAmountLabel } from './meanings.ts';

export interface Amount extends AmountLabel {
  number: LocatedNumber;
  /** Without the sign. */
  cents: number;
  /** It shares its label with others, or stands in a table of taxes. */
  isInTable: boolean;
  /** No other amount follows on its line. */
  isLast: boolean;
  /** What a tip would come to, as restaurants print it at several rates. */
  isSuggested: boolean;
}

const TAX_TABLE_LINES = 7;
const SUGGESTION_LINES = 3;
const TIP_RATE = /\b(1\d|2\d|30)(\.00?)? ?%/g;
/** More digits in a row are a serial number, unless they have cents or are labelled as the total. */
const SERIAL = /^\d{6,}$/;

const amountsByDocument = new WeakMap<ParsedDocument, Amount[]>();

export function amountsOf(document: ParsedDocument): Amount[] {
  const known = amountsByDocument.get(document);
  if (known) return known;
  const dates = new Map<Line | undefined, LocatedDate[]>();
  for (const date of document.dates)
    if (!date.isBare && !dates.get(lineOf(date))?.push(date)) dates.set(lineOf(date), [date]);
  const isInDate = (it: LocatedNumber): boolean =>
    Boolean(dates.get(lineOf(it))?.some(({ start, end }) => start < it.end && end > it.start));
  const suggested = new Map<Line | undefined, boolean>();
  const numbers = document.numbers.filter((it) => !isInDate(it) && mayBeAmount(it) && !isStruck(it));
  const taxTables = new Map(document.pages.map((page) => [page, taxTableLines(page)]));
  const amounts = numbers.map((number, i): Amount => {
    const label = labelOfAmount(number);
    const [{ line }] = number.pieces;
    const next = numbers[i + 1];
    if (!suggested.has(lineOf(number))) suggested.set(lineOf(number), isSuggested(number));
    return {
      ...label,
      number,
      cents: Math.round(Math.abs(numberOf(number)) * 100),
      isInTable: number.sharesLabel || Boolean(taxTables.get(number.page)?.has(line)),
      isLast: next?.page !== number.page || next.pieces[0].line !== line,
      isSuggested: suggested.get(lineOf(number)) ?? false,
    };
  });
  amountsByDocument.set(document, amounts);
  return amounts;
}

/** A number without cents or a currency counts only at the end of a line whose label is an amount's. */
function mayBeAmount(number: LocatedNumber): boolean {
  const { kind, label, page, pieces, start, end } = number;
  if (kind !== 'money' && kind !== 'plain') return false;
  const text = page.lines[pieces[0].line]?.text ?? '';
  const reading = labelOfAmount(number);
  if (SERIAL.test(text.slice(start, end)) && (label.isAbove || !isTotal(reading))) return false;
  const endsLine = !/\d|\p{L}{4}/u.test(text.slice(end));
  // A line of figures alone, such as `900 46 10 46`, is a telephone number.
  const isLabelled = label.words !== '' && !(label.isAbove && /\d $/.test(text.slice(0, start)));
  if (kind === 'money') return !number.isMended || (endsLine && (isLabelled || Boolean(number.hasCurrency)));
  if (label.isAbove || !endsLine || /#|\b(no|nr|id)\b\W*$/i.test(label.text)) return false;
  return reading.meaning ? reading.meaning !== 'paid' && reading.meaning !== 'count' : reading.tags.has('price');
}

function taxTableLines({ lines }: DocumentPage): Set<number> {
  const headings = lines.flatMap(({ text }, line) => {
    if (/\d[.,]\d\d/.test(text)) return [];
    const { tags } = readAmountLabel(wordsOf(text));
    return tags.has('tax') && (tags.has('summary') || tags.has('subtotal') || tags.has('net')) ? line : [];
  });
  return new Set(headings.flatMap((first) => Array.from({ length: TAX_TABLE_LINES }, (_, i) => first + i)));
}

function isSuggested({ page, pieces: [{ line }] }: LocatedNumber): boolean {
  const suggests = (text: string): boolean => readAmountLabel(wordsOf(text)).tags.has('suggestion');
  const own = page.lines[line]?.text ?? '';
  if (!own.includes('%')) return suggests(own);
  const near = page.lines.slice(Math.max(0, line - SUGGESTION_LINES), line + SUGGESTION_LINES + 1);
  const rates = new Set(near.flatMap(({ text }) => text.match(TIP_RATE) ?? []));
  return near.some(({ text }) => suggests(text)) || rates.size > 2;
}

export function isTotal({ meaning }: AmountLabel): boolean {
  return meaning === 'total' || meaning === 'final';
}
