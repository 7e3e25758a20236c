// A page's text with its tables written out: in Markdown for models, and in aligned columns for people.

import { eastAsianWidth } from 'get-east-asian-width';
import { type Line, textOfLines } from '../line.ts';
import { figureKindOf } from './figures.ts';
import { type Table, tablesOf } from './index.ts';
import { textsOf } from './table.ts';

/** One long cell does not push the columns of all the other rows further than this. */
const MAX_COLUMN_WIDTH = 120;

export function markdownOf(lines: Line[], tables: Table[] = tablesOf(lines)): string {
  return written(lines, tables, markdownTable, '\n\n');
}

export function alignedTextOf(lines: Line[], tables: Table[] = tablesOf(lines)): string {
  return written(lines, tables, alignedTable, '\n');
}

function written(lines: Line[], tables: Table[], write: (table: Table) => string[], separator: string): string {
  const parts: string[] = [];
  let done = 0;
  for (const table of tables) {
    parts.push(textOfLines(lines.slice(done, table.start)), write(table).join('\n'));
    done = table.end;
  }
  return [...parts, textOfLines(lines.slice(done))].filter(Boolean).join(separator);
}

/** Markdown needs a header, so a table without one gets the previous page's, or an empty one. */
function markdownTable(table: Table): string[] {
  const texts = textsOf(table);
  const [first = []] = texts;
  const [header, body] = table.hasHeader
    ? [first, texts.slice(1)]
    : [table.carriedHeadings ?? first.map(() => ''), texts];
  return [header, first.map(() => '---'), ...body].map(markdownRow);
}

export function markdownRow(cells: string[]): string {
  return `| ${cells.map((text) => escaped(text).replaceAll('\n', '<br>')).join(' | ')} |`;
}

/** Only what would end the cell or be taken for markup, since a model copies the backslashes too. */
function escaped(text: string): string {
  const marks = /[\\|]|<(?=[a-z/!])|&(?=#?\w+;)|\](?=\()|`(?=.*`)|\*(?=[^\s*].*\*)|(?<![\p{L}\d])_(?=\S.*_)/giu;
  return text.replace(marks, '\\$&');
}

function alignedTable(table: Table): string[] {
  const rows = textsOf(table);
  const columns = (rows[0] ?? []).map((_, column) => {
    const texts = rows.map((cells) => cells[column] ?? '').filter(Boolean);
    const width = texts.reduce((widest, text) => Math.max(widest, widthOf(text)), 0);
    const isFlushRight = column > 0 && 2 * texts.filter(figureKindOf).length >= texts.length;
    return { width: Math.min(width, MAX_COLUMN_WIDTH), isFlushRight };
  });
  return rows.map((cells) => {
    const padded = columns.map(({ width, isFlushRight }, column) => {
      const text = cells[column] ?? '';
      const padding = ' '.repeat(Math.max(0, width - widthOf(text)));
      return isFlushRight ? padding + text : text + padding;
    });
    return padded.join('  ').trimEnd();
  });
}

/** In the cells of a terminal. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')].reduce((sum, it) => sum + eastAsianWidth(it.codePointAt(0) ?? 0), 0);
}
