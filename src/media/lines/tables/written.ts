// A page's text with its tables written out: in Markdown for models, and in aligned columns for people.

import { eastAsianWidth } from 'get-east-asian-width';
import { type Line, textOfLines } from '../line.ts';
import { figureKindOf } from './figures.ts';
import { type Table, tablesOf } from './index.ts';
import { textsOf } from './table.ts';

/** One long cell does not push the columns of all the other rows further than this. */
const MAX_COLUMN_WIDTH = 120;

export function markdownOf(lines: Line[], tables: Table[] = tablesOf(lines)): string {
  return [...markdownLines(lines, tables)].join('\n');
}

/** One at a time, so that a long sheet can be printed without holding all its text. */
export function* markdownLines(lines: Line[], tables: Table[]): Generator<string> {
  let isFirst = true;
  for (const part of partsOf(lines, tables)) {
    if (!isFirst) yield '';
    isFirst = false;
    yield* typeof part === 'string' ? [part] : markdownTable(part);
  }
}

export function* alignedLines(lines: Line[], tables: Table[]): Generator<string> {
  for (const part of partsOf(lines, tables)) yield* typeof part === 'string' ? [part] : alignedTable(part);
}

/** The tables, and the text between them. */
function partsOf(lines: Line[], tables: Table[]): (string | Table)[] {
  const parts: (string | Table)[] = [];
  let done = 0;
  for (const table of tables) {
    parts.push(textOfLines(lines.slice(done, table.start)), table);
    done = table.end;
  }
  return [...parts, textOfLines(lines.slice(done))].filter(Boolean);
}

/** Markdown needs a header, so a table without one gets the previous page's, or an empty one. */
function* markdownTable(table: Table): Generator<string> {
  const texts = textsOf(table);
  const [first = []] = texts;
  const [header, body] = table.hasHeader
    ? [first, texts.slice(1)]
    : [table.carriedHeadings ?? first.map(() => ''), texts];
  for (const cells of [header, first.map(() => '---'), ...body]) yield markdownRow(cells);
}

export function markdownRow(cells: string[]): string {
  return `| ${cells.map((text) => escaped(text).replaceAll('\n', '<br>')).join(' | ')} |`;
}

/** Only what would end the cell or be taken for markup, since a model copies the backslashes too. */
function escaped(text: string): string {
  const marks = /[\\|]|<(?=[a-z/!])|&(?=#?\w+;)|\](?=\()|`(?=.*`)|\*(?=[^\s*].*\*)|(?<![\p{L}\d])_(?=\S.*_)/giu;
  return text.replace(marks, '\\$&');
}

function* alignedTable(table: Table): Generator<string> {
  const rows = textsOf(table);
  const columns = (rows[0] ?? []).map((_, column) => {
    let [width, filled, figures] = [0, 0, 0];
    for (const { [column]: text } of rows) {
      if (!text) continue;
      width = Math.max(width, widthOf(text));
      filled++;
      if (figureKindOf(text)) figures++;
    }
    const isFlushRight = column > 0 && 2 * figures >= filled;
    return { width: Math.min(width, MAX_COLUMN_WIDTH), isFlushRight };
  });
  for (const cells of rows) {
    const padded = columns.map(({ width, isFlushRight }, column) => {
      const text = cells[column] ?? '';
      const padding = ' '.repeat(Math.max(0, width - widthOf(text)));
      return isFlushRight ? padding + text : text + padding;
    });
    yield padded.join('  ').trimEnd();
  }
}

/** In the cells of a terminal. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')].reduce((sum, it) => sum + eastAsianWidth(it.codePointAt(0) ?? 0), 0);
}
