// Pairs each item of a list in an answer with the printed row that it stands for.
import { distance } from 'fastest-levenshtein';
import type { Line } from '../../media/lines/line.ts';
import type { Segment } from '../../media/segment.ts';
import { folded } from '../../text/folded.ts';
import { asDate, datesIn } from '../dates.ts';
import { asNumber, numbersIn } from '../numbers.ts';
import { closingAmount, type ListPage, type Row } from './rows.ts';
import type { TableListing } from './tables.ts';

/** A value or a cell, in the forms in which they are compared. */
export interface Forms {
  letters: string;
  /** Its numbers without their signs, and the days that its dates may be. */
  figures: string[];
}

export interface Candidate<Page extends ListPage> extends Row<Page> {
  table?: TableListing<Page>;
  /** The table's row, or else the line. */
  source: Row<Page> | Line;
  /** One for each cell. */
  forms: Forms[];
  letters: string;
  /** How many of the cells are its own. The rest are those of the lines around it. */
  own: number;
  /** It stands for one item only. */
  isSingle: boolean;
}

export interface Pair<Page extends ListPage> {
  row: Candidate<Page>;
  isRepeated: boolean;
}

/** An item whose line has no amount is set over several, its numbers before or after its name. */
const NEAR_LINES = [1, -1, 2, -2];
/** A name tells more of which row is meant than any number, which may be the very mistake. */
const WEIGHT = { name: 3, similarName: 2.5, figure: 1, nearFigure: 0.9 };
const MAX_MISREAD_SHARE = 0.25;

function lettersOf(text: string): string {
  return folded(text).replace(/[^\p{L}\d]/gu, '');
}

/** A value has figures only if it is nothing else. */
export function formsOfValue(value: unknown): Forms | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const date = typeof value === 'string' ? asDate(value) : undefined;
  const figures = date ? Object.values(date.readings) : (asNumber(value)?.readings ?? []);
  const letters = lettersOf(String(value));
  return letters ? { letters, figures } : undefined;
}

export function holds(cell: Forms, { letters, figures }: Forms): boolean {
  if (figures.length) return figures.some((figure) => cell.figures.includes(figure));
  return letters.length > 2 ? cell.letters.includes(letters) : cell.letters === letters;
}

/** OCR, or the model, has a few other letters. */
export function resembles(cell: Forms, { letters, figures }: Forms): boolean {
  if (figures.length || letters.length < 4) return false;
  const part = cell.letters.slice(0, letters.length + 1);
  return distance(part, letters) <= Math.max(1, MAX_MISREAD_SHARE * letters.length);
}

/** The rows of the tables, and each line that is in none of them. */
export function candidatesIn<Page extends ListPage>(pages: Page[], tables: TableListing<Page>[]): Candidate<Page>[] {
  const known = new Map<Segment, Forms>();
  const candidate = (page: Page, cells: Segment[]): Pick<Candidate<Page>, 'page' | 'cells' | 'forms' | 'letters'> => {
    const forms = cells.map((cell) => known.get(cell) ?? (known.set(cell, formsOfCell(cell, page)).get(cell) as Forms));
    return { page, cells, forms, letters: forms.map(({ letters }) => letters).join('') };
  };
  const inTables = new Set(tables.flatMap(({ lines }) => [...lines]));
  const rows = tables.flatMap((table) =>
    table.rows.map((row) => ({
      ...candidate(row.page, row.cells),
      table,
      source: row,
      own: row.cells.length,
      isSingle: true,
    })),
  );
  const lines = pages.flatMap((page) =>
    page.lines.flatMap((line, at) => {
      if (inTables.has(line)) return [];
      const isSingle = closingAmount(line.text, page) !== undefined;
      const near = isSingle ? [] : NEAR_LINES.flatMap((step) => page.lines[at + step]?.phrases ?? []);
      const own = line.phrases.length;
      return { ...candidate(page, [...line.phrases, ...near]), source: line, own, isSingle };
    }),
  );
  return [...rows, ...lines];
}

function formsOfCell({ text }: Segment, page: ListPage): Forms {
  const numbers = numbersIn(text, page).flatMap(({ kind, readings }) => (kind === 'part' ? [] : readings));
  const days = datesIn(text).flatMap(({ readings }) => Object.values(readings));
  // The two numbers of `1 200.00` may be a count and a price.
  const words = / /.test(text) ? text.split(' ').flatMap((word) => asNumber(word)?.readings ?? []) : [];
  return { letters: lettersOf(text), figures: [...numbers, ...days, ...words] };
}

/** An item has no pair if its name is printed nowhere. Items that say the same take the rows in turn. */
export function pairRows<Page extends ListPage>(items: Forms[][], rows: Candidate<Page>[]): (Pair<Page> | undefined)[] {
  const taken = new Map<Candidate<Page>, Forms[]>();
  const take = (row: Candidate<Page>, item: Forms[], isRepeated = false): Pair<Page> => {
    taken.set(row, item);
    return { row, isRepeated };
  };
  /** The rows that have all of an item's names to the letter. */
  const named = items.map((item) => {
    const names = item.filter(({ figures }) => !figures.length);
    return rows.filter(({ letters }) => names.every((name) => letters.includes(name.letters)));
  });
  const exact = items.map((item, i) => {
    const isExact = (row: Candidate<Page>): boolean =>
      row.isSingle && !taken.has(row) && item.every((value) => row.forms.some((cell) => holds(cell, value)));
    const row = item.length ? named[i]?.find(isExact) : undefined;
    return row && take(row, item);
  });
  return items.map((item, i) => {
    if (exact[i] || !item.length) return exact[i];
    const isAnyFree = named[i]?.some((row) => !taken.has(row));
    let best: { row: Candidate<Page>; score: number } | undefined;
    for (const row of (isAnyFree && named[i]) || rows) {
      const fit = scoreOf(item, row);
      // A free row with the same name is likelier meant than a taken one with the same amount too.
      const score = fit && fit - (taken.has(row) ? WEIGHT.similarName - 0.1 : 0);
      if (score > (best?.score ?? 0)) best = { row, score };
    }
    if (!best) return undefined;
    const earlier = taken.get(best.row);
    const isSameName =
      earlier && item.every(({ figures, letters }) => figures.length || earlier.some((it) => it.letters === letters));
    return take(best.row, item, Boolean(isSameName && best.row.isSingle));
  });
}

/** 0 if the item has a name, and the row lacks it. */
function scoreOf(item: Forms[], { forms, own, letters }: Candidate<ListPage>): number {
  const cells = forms.slice(0, own);
  let [names, figures] = [0, 0];
  for (const value of item) {
    if (cells.some((cell) => holds(cell, value))) {
      if (value.figures.length) figures += WEIGHT.figure;
      else names += WEIGHT.name;
    } else if (value.figures.length) {
      if (forms.some((cell) => holds(cell, value))) figures += WEIGHT.nearFigure;
    } else if (cells.some((cell) => resembles(cell, value)) || wraps(value, cells, letters))
      names += WEIGHT.similarName;
  }
  return names || item.every((value) => value.figures.length) ? names + figures : 0;
}

/** The name starts in one of these cells, and goes on in another, or on the next line. */
function wraps({ letters: name }: Forms, cells: Forms[], all: string): boolean {
  const isStart = ({ letters }: Forms): boolean =>
    letters.length > 3 && /\p{L}{3}/u.test(letters) && name.includes(letters) && 2 * letters.length > name.length;
  return cells.some(isStart) || (name.length > 3 && all.startsWith(name));
}
