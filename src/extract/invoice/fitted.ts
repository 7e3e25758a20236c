// A bill's sellers, dates and totals as the fitted weights rank them, each once for a document.

import type { Line } from '../../media/lines/line.ts';
import type { ParsedDocument } from '../document.ts';
import { wordsOf } from '../labels.ts';
import { type Amount, amountsOf, isTotal } from './amounts.ts';
import { issueDates } from './issue-dates.ts';
import { readAmountLabel } from './meanings.ts';
import { checksOf, type Fitted, isSure, type Ranked, type Ranker, rank } from './ranking.ts';
import { sellers } from './sellers.ts';
import { totals } from './totals.ts';
import WEIGHTS from './weights.json' with { type: 'json' };

/** Without a label that says so, a document is a bill if it has a total this likely. */
const BILL_SHARE = 0.5;

export interface Ranking<Item> {
  ranked: Ranked<Item>[];
  isSure: boolean;
}

function memoised<Item>(ranker: Ranker<Item>, fitted: Fitted): (document: ParsedDocument) => Ranking<Item> {
  const known = new WeakMap<ParsedDocument, Ranking<Item>>();
  return (document) => {
    const ranked = known.get(document)?.ranked ?? rank(ranker.optionsOf(document), fitted.rank, ranker);
    const ranking = known.get(document) ?? { ranked, isSure: isSure(checksOf(ranked, ranker), fitted) };
    known.set(document, ranking);
    return ranking;
  };
}

export const rankTotals = memoised(totals, WEIGHTS.total);
export const rankDates = memoised(issueDates, WEIGHTS.date);
export const rankSellers = memoised(sellers, WEIGHTS.seller);

export function isBill(document: ParsedDocument): boolean {
  const isLabelled = (it: Amount): boolean => isTotal(it) || (it.meaning !== undefined && it.number.kind === 'money');
  const namesTotal = ({ text }: Line): boolean => isTotal(readAmountLabel(wordsOf(text.split(/ {2,}/).at(-1) ?? '')));
  const amounts = amountsOf(document);
  if (amounts.some(isLabelled)) return true;
  if (amounts.length && document.pages.some(({ lines }) => lines.some(namesTotal))) return true;
  return (rankTotals(document).ranked[0]?.share ?? 0) >= BILL_SHARE;
}
