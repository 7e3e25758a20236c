// Fits src/extract/invoice/weights.json on the `fit` part of labels.csv, and prints how each shop's bills fare under
// weights that were fitted without that shop. Usage: npm run fit-bills -- FOLDER [--errors]. See docs/evidence.md.
import { writeFileSync } from 'node:fs';
import { dayOf } from '../../src/extract/document.ts';
import { issueDates } from '../../src/extract/invoice/issue-dates.ts';
import {
  checksOf,
  type Fitted,
  type Option,
  probabilityOf,
  type Ranker,
  rank,
} from '../../src/extract/invoice/ranking.ts';
import { sellers } from '../../src/extract/invoice/sellers.ts';
import { totals } from '../../src/extract/invoice/totals.ts';
import { type Bill, billsOf, isRight, isSroie, type Kind, labelOf } from './bills.ts';
import { PRIORS } from './priors.ts';
import { type Choice, fitChoices } from './regression.ts';

const FOLDS = 5;
const DECAY = { rank: 1.2, check: 1 };
/** The share of right values that may be marked. Names are the hardest, and the model clears many of their marks. */
const NEEDLESS_MARKS = { seller: 0.16, date: 0.005, total: 0.02 };

const [folder = '.', flag] = process.argv.slice(2);
const bills = await billsOf('fit', folder);
const shops = [...new Set(bills.map(({ shop }) => shop))];
const foldOf = ({ shop }: Bill): number => shops.indexOf(shop) % FOLDS;

function fit<Item>(kind: Kind, ranker: Ranker<Item>, read: (item: Item, bill: Bill) => unknown): Fitted {
  const samples = bills
    .filter((bill) => labelOf(bill, kind) !== '?')
    .map((bill) => ({ bill, options: ranker.optionsOf(bill.document) }));
  const choiceOf = ({ bill, options }: { bill: Bill; options: Option<Item>[] }): Choice[] => {
    const choice = options.map(({ item, features }) => ({
      features,
      isRight: isRight(bill, kind, read(item, bill)),
    }));
    // A value that OCR lost says nothing of how to choose.
    return labelOf(bill, kind) && !choice.some((it) => it.isRight) ? [] : [choice];
  };
  const fitRank = (some: typeof samples): Fitted['rank'] =>
    fitChoices(some.flatMap(choiceOf), DECAY.rank, PRIORS[kind]);

  const weights = Array.from({ length: FOLDS }, (_, fold) =>
    fitRank(samples.filter(({ bill }) => foldOf(bill) !== fold)),
  );
  // SROIE names only a bill's firm, where its brand would do, so it cannot tell when a choice is wrong.
  const winners = samples
    .filter(({ bill }) => !isSroie(bill))
    .flatMap(({ bill, options }) => {
      const ranked = rank(options, weights[foldOf(bill)], ranker);
      const values = ranked.slice(0, 3).map(({ item, share }) => `${read(item, bill)} ${share.toFixed(2)}`);
      const value = ranked[0] ? read(ranked[0].item, bill) : null;
      return { bill, values, features: checksOf(ranked, ranker), isRight: isRight(bill, kind, value) };
    });
  const check = fitChoices(
    winners.filter(({ values }) => values.length).map((it) => [it]),
    DECAY.check,
  );
  const rated = winners.map((it) => ({ ...it, probability: it.values.length ? probabilityOf(it.features, check) : 0 }));
  const right = rated.filter((it) => it.isRight).sort((a, b) => a.probability - b.probability);
  // A bill without candidates has no probability, and would pull the threshold to 0.
  const chosen = right.filter(({ values }) => values.length);
  const threshold = Number(chosen[Math.floor(NEEDLESS_MARKS[kind] * chosen.length)].probability.toFixed(3));

  const wrong = rated.filter((it) => !it.isRight);
  const unmarked = wrong.filter(({ probability }) => probability >= threshold);
  console.log(`${kind}: ${right.length} of ${rated.length} right, ${unmarked.length} wrong and not marked`);
  for (const { bill, values, probability } of flag === '--errors' ? wrong : []) {
    console.log(`  ${bill.file} ${probability.toFixed(2)} wanted ${labelOf(bill, kind)}: ${values.join(' | ')}`);
  }
  return { rank: fitRank(samples), check, threshold };
}

const fitted = {
  seller: fit('seller', sellers, ({ name }) => name),
  date: fit('date', issueDates, (date, { document }) => dayOf(date, document)),
  total: fit('total', totals, ({ cents }) => cents / 100),
};
writeFileSync('src/extract/invoice/weights.json', `${JSON.stringify(fitted, null, 2)}\n`);
process.exit(0);
