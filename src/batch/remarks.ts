// What a row says beside its values, in `error` and `check`. A table has no room for receipts and notices.

import type { JsonSchema } from '../base/json-schema.ts';
import type { RawAnswer, RawResult } from '../look/raw-result.ts';
import { describeOmissions } from '../media/omissions.ts';
import { formatPages, pagesWithin } from '../media/page-ranges.ts';
import type { Selection } from '../media/picture.ts';
import type { SentReceipt } from '../media/receipt.ts';
import type { QuestionOptions } from '../turn/question.ts';
import { noticeText } from '../turn/report/notice.ts';
import { isBlank } from './formats/format.ts';
import { checkedValues, markOf } from './values.ts';

/** What is asked of every file. */
export interface Asking extends QuestionOptions {
  question: string;
  schema?: JsonSchema;
  selection: Selection;
  /** The model's key. */
  model?: string;
}

/** An `error` that starts with one of these stands beside an answer. Sheets hold them, so they are never reworded. */
export const INCOMPLETE = 'incomplete: ';
export const EDITED = 'edited: ';
/** This one stands in place of an answer. */
const UNSURE = 'unsure: ';
/** An empty `check` would claim that all is well. */
export const NOT_CHECKED = 'not checked';

const MAX_PAGES_LENGTH = 60;
const MAX_NAMED_VALUES = 8;

export function tellsOfFailure(error: unknown): boolean {
  return !isBlank(error) && ![INCOMPLETE, EDITED].some((start) => String(error).startsWith(start));
}

/** Empty for an answer that is whole. */
export function problemOf(result: RawResult, asking: Asking): string {
  if (!result.error) {
    if (result.unsure) return UNSURE + String(result.answer).replaceAll('\n', ' ');
    const gaps = [...gapsIn(result, asking), ...(asking.evidence ? [] : unsureValues(result))];
    return gaps.length ? INCOMPLETE + gaps.join(' ') : '';
  }
  const { error, images } = result;
  const withheld = error.code === 'image-withheld' && images.find((receipt) => receipt.status === 'withheld');
  return withheld ? `not shown: ${withheld.detail}` : error.message.replaceAll('\n', ' ');
}

/** Whether the built-in model declined the question, or a field. */
export function hasDeclined(result: RawResult): boolean {
  return !result.error && Boolean(result.unsure || Object.values(result.evidence ?? {}).some(({ unsure }) => unsure));
}

/** A sentence for each way in which an answer was cut off, or comes from less than was asked about. */
export function gapsIn({ images, notices = [] }: RawAnswer, { selection }: Asking): string[] {
  const stops = notices.filter(({ kind }) => kind === 'answer-stopped').map(noticeText);
  const [receipt, ...fetched] = images.filter((image) => image.status !== 'withheld');
  if (!receipt || selection.region || notices.some(({ kind }) => kind === 'all-from-print')) return stops;
  const rest = (receipt.omissions ?? []).filter((it) => (it.kind === 'on-pages' ? it.omission : it).kind === 'rest');
  return [...stops, ...unreadPages(receipt, fetched, selection), ...describeOmissions(rest, 'terminal')];
}

/** For a sheet without the column `check`, where an empty cell would mean that there is no such value. */
function unsureValues(result: RawAnswer): string[] {
  const labels = checkedValues(result).flatMap(({ label, unsure }) => (unsure ? label : []));
  return labels.length ? [`The built-in model is unsure of ${labels.join(', ')}.`] : [];
}

function unreadPages({ pages }: SentReceipt, fetched: SentReceipt[], selection: Selection): string[] {
  if (!pages) return [];
  const shownLater = fetched.flatMap((receipt) => receipt.pages?.shown ?? []);
  const read = new Set([...pages.shown, ...pages.text, ...shownLater]);
  const unread = pagesWithin(pages.count, selection.pages).filter((page) => !read.has(page));
  if (!unread.length) return [];
  const listed = formatPages(unread);
  return [
    `Of ${pages.count} pages, the model did not get ${listed.length > MAX_PAGES_LENGTH ? unread.length : listed} in full.`,
  ];
}

/** The values to look at, such as `tip (not found), lines 2 price (doubtful)`. */
export function toCheck(result: RawResult): string {
  if (result.error) return '';
  if (!result.evidence) return NOT_CHECKED;
  const marked = checkedValues(result).filter(markOf);
  const named = marked.slice(0, MAX_NAMED_VALUES).map((value) => `${value.label} (${markOf(value)})`);
  return [...named, ...(marked.length > named.length ? [`and ${marked.length - named.length} more`] : [])].join(', ');
}
