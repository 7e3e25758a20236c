// Tables as a word processor sets them, for tests that need exact places.
import { linesOfFile } from '../../src/media/lines/file-lines.ts';

const [LETTER, SPACE, HEIGHT, LEADING] = [5, 2.5, 11, 12];
const widthOf = (text) => text.length * LETTER - (text.split(' ').length - 1) * (LETTER - SPACE);

export const wordsAt = (x, y, text) =>
  [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => ({
    text: word,
    box: { x: x + widthOf(text.slice(0, index)), y, width: widthOf(word), height: HEIGHT },
  }));

/**
 * `align` has a letter for each column, l, c or r, and `headings` the same for the first row. A line break wraps a
 * cell. `valign` is 0 for the top, 0.5 for the middle and 1 for the bottom.
 */
export function setTable(rows, { align = '', headings = align, gutter = 14, padding = 8, valign = 0, top = 100 } = {}) {
  const cells = rows.map((row) => row.map((cell) => (cell ? cell.split('\n') : [])));
  const widths = rows[0].map((_, column) => Math.max(...cells.flatMap((row) => row[column].map(widthOf))));
  const lefts = widths.map((_, column) => 40 + widths.slice(0, column).reduce((sum, it) => sum + it + gutter, 0));
  const [words, rules] = [[], []];
  let y = top;
  for (const [i, row] of cells.entries()) {
    const most = Math.max(...row.map((lines) => lines.length));
    rules.push({ x: 36, y: y - padding / 2 - 0.5, width: lefts.at(-1) + widths.at(-1), height: 0.5 });
    for (const [column, lines] of row.entries()) {
      const share = { c: 0.5, r: 1 }[(i ? align : headings)[column]] ?? 0;
      for (const [n, line] of lines.entries()) {
        const x = lefts[column] + share * (widths[column] - widthOf(line));
        words.push(...wordsAt(x, y + (n + valign * (most - lines.length)) * LEADING, line));
      }
    }
    y += most * LEADING + padding;
  }
  return { words, rules, bottom: y };
}

/** The lines of a page with this table between two paragraphs. */
export function pageWith(rows, { isRuled = false, ...layout } = {}) {
  const { words, rules, bottom } = setTable(rows, layout);
  const above = wordsAt(40, 70, 'These are the entries of your account for the month of March.');
  const below = wordsAt(40, bottom + 14, 'Please tell us within thirty days if an entry is not yours.');
  return linesOfFile([...above, ...words, ...below], [], isRuled ? rules : []);
}
