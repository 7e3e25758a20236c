// In a table, a field's values stand in the column that has its name.
import type { Phrase } from '../media/lines/line.ts';
import { boxOf, type DocumentPage, sharesColumn, type TextLocation } from './document.ts';
import { amountMeaning } from './invoice/meanings.ts';
import { hasWordsOf, wordsOf } from './labels.ts';

/** For each line, the cells of the nearest row of headings above it. */
const headingsByPage = new WeakMap<DocumentPage, Phrase[][]>();

/** The heading that a number stands under, if its row has another number under the field's own. */
export function otherHeading(place: TextLocation, name: string): string | undefined {
  const { page, pieces } = place;
  const all = headingsByPage.get(page) ?? headingsOn(page);
  headingsByPage.set(page, all);
  const headings = all[pieces[0].line] ?? [];
  const own = headings.filter(({ text }) => isNamed(wordsOf(text), name));
  const box = boxOf(place);
  if (own.some((heading) => sharesColumn(heading.box, box))) return undefined;
  const cells = page.lines[pieces[0].line]?.phrases ?? [];
  const isFilled = (heading: Phrase): boolean =>
    cells.some((cell) => /\d/.test(cell.text) && sharesColumn(cell.box, heading.box) && !sharesColumn(cell.box, box));
  return own.some(isFilled) ? headings.find((heading) => sharesColumn(heading.box, box))?.text : undefined;
}

function isNamed(heading: string, name: string): boolean {
  const meaning = amountMeaning(name);
  return hasWordsOf(name, heading) || (meaning !== undefined && meaning === amountMeaning(heading));
}

function headingsOn({ lines }: DocumentPage): Phrase[][] {
  let headings: Phrase[] = [];
  return lines.map(({ phrases }) => {
    const above = headings;
    if (phrases.length > 2 && phrases.every(({ text }) => !/^\W*\d/.test(text))) headings = phrases;
    return above;
  });
}
