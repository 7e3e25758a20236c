// The values of one item of a list belong together in the print too.
import type { Line } from '../media/lines/line.ts';
import { type TextLocation, textAt } from './document.ts';
import type { Doubt } from './doubt.ts';
import type { Value } from './fields.ts';
import type { Verdict as Match } from './verdicts.ts';

/** An item whose line has no amount is set over several, its numbers before or after its name. */
const ROW_STEPS = [0, 1, -1, 2, -2];

/** Rows that have the same value share its matches. */
const matchesByLine = new WeakMap<Match[], Map<Line | undefined, Match>>();

export interface Row {
  place: TextLocation;
  /** The answer has it more often than the print does. */
  isRepeated: boolean;
}

/** Where each row of a list is printed: at its longest text. Rows that say the same take its places in turn. */
export function rowsOf(matches: Map<Value, Match[]>): Map<string, Row> {
  const lengthOf = ({ value }: Value): number =>
    typeof value === 'string' && /\p{L}{3}/u.test(value) ? value.length : 0;
  const names = new Map<string, Value>();
  for (const value of matches.keys()) {
    const known = value.row && names.get(value.row);
    if (value.row && lengthOf(value) > (known ? lengthOf(known) : 0)) names.set(value.row, value);
  }
  const rows = new Map<string, Row>();
  const taken = new Map<Line | undefined, Set<number>>();
  const endOf = ({ place }: Match): number => place.pieces[0].end;
  for (const [row, value] of names) {
    const seen = matches.get(value) ?? [];
    const isUsed = (it: Match): boolean => taken.get(lineOf(it))?.has(endOf(it)) ?? false;
    const match = seen.find((it) => !taken.has(lineOf(it))) ?? seen.find((it) => !isUsed(it)) ?? seen[0];
    if (!match) continue;
    // An item that is set over several lines may have its name once, for several prices.
    rows.set(row, { place: match.place, isRepeated: isUsed(match) && endsInAmount(match.place) });
    taken.set(lineOf(match), (taken.get(lineOf(match)) ?? new Set<number>()).add(endOf(match)));
  }
  return rows;
}

/** The one nearest to its row. One that is far from it belongs to another. */
export function withinRow(matches: Match[], row: Row | undefined): Match[] {
  const [first] = matches;
  if (!row || !first) return matches;
  const { page, pieces } = row.place;
  const byLine = matchesByLine.get(matches) ?? new Map(matches.toReversed().map((it) => [lineOf(it), it]));
  matchesByLine.set(matches, byLine);
  const steps = endsInAmount(row.place) ? [0] : ROW_STEPS;
  const [near] = steps.flatMap((step) => pieces.flatMap(({ line }) => byLine.get(page.lines[line + step]) ?? []));
  if (near && !row.isRepeated) return [near];
  const doubt: Doubt = { kind: near ? 'repeated-row' : 'other-row', row: textAt(row.place) };
  return [{ ...(near ?? first), doubt: (near ?? first).doubt ?? doubt }];
}

function lineOf({ place: { page, pieces } }: Match): Line | undefined {
  return page.lines[pieces[0].line];
}

function endsInAmount({ page, pieces }: TextLocation): boolean {
  return / {2}\S{0,4} ?\d[\d.,']*[.,]\d\d ?\S{0,4}$/.test(page.lines[pieces[0].line]?.text ?? '');
}
