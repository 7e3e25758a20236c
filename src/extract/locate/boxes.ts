// The boxes of words on a page, for a mark. Only the words themselves count, and never what is merely like them.
import type { Region } from '../../image/geometry.ts';
import { compact, cutsNumber } from '../../search/match.ts';
import type { TextPage } from '../../text/text-page.ts';
import { boxOf, type DocumentPage, type TextLocation, textAt } from '../document.ts';
import { findWords } from './words.ts';

/** A box for each line of each place at which they are printed. */
export function boxesOfWords(words: string, { page: number, by, lines }: TextPage): Region[] {
  const printed = lines.filter(({ isCode }) => !isCode);
  const page: DocumentPage = { image: '', page: number, fromPixels: by !== 'file', lines: printed };
  const matches = findWords(words, [page]).filter((match) => !match.edits && isSameNumber(words, match));
  // Where a name is printed as it was given, its letters within an e-mail address are not meant.
  const asGiven = matches.filter((match) => compact(textAt(match)) === compact(words));
  const boxes = (asGiven.length ? asGiven : matches).flatMap(({ pieces }) =>
    pieces.map((piece) => boxOf({ page, pieces: [piece] })),
  );
  // A place in a column is found twice: along its line, and down the column.
  return [...new Map(boxes.map((box) => [JSON.stringify(box), box])).values()];
}

/** `findWords` ignores punctuation, but 1250 is not 12.50, and 250 is no part of 1,250. */
function isSameNumber(words: string, place: TextLocation): boolean {
  const decimals = (text: string): number => text.match(/\d[.,] ?\d\d?(?!\d)/g)?.length ?? 0;
  const isCut = place.pieces.some(({ line, start, end }) => cutsNumber(place.page.lines[line]?.text ?? '', start, end));
  return !isCut && decimals(words) === decimals(textAt(place));
}
