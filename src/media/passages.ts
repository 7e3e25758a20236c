// A file's paragraphs and tables as Markdown, in passages that can be ranked and sent one by one.

import type { Block, Child, Grid, Paragraph } from './contents.ts';
import { markdownRow } from './lines/tables/written.ts';

const PASSAGE_CHARACTERS = 2000;
/** A long line is cut after a space, or where it has none, as minified JSON does, anywhere. */
const LINE = new RegExp(`[^\\n]{0,${PASSAGE_CHARACTERS}}(?:\\n| |$)|[^\\n]{${PASSAGE_CHARACTERS}}`, 'gu');

/** In reading order. A child ends the passage before it. */
export function passagesOf(blocks: Block[]): (string | Child)[] {
  const passages: (string | Child)[] = [];
  for (const block of blocks) {
    if (block.type === 'file') passages.push(block);
    for (const text of block.type === 'file' ? [] : block.type === 'table' ? tablePieces(block) : textPieces(block)) {
      const last = passages.at(-1);
      const fits = typeof last === 'string' && last.length + text.length <= PASSAGE_CHARACTERS;
      if (fits) passages[passages.length - 1] = `${last}\n\n${text}`;
      else passages.push(text);
    }
  }
  return passages;
}

function textPieces({ text, heading }: Paragraph): string[] {
  if (!text.trim()) return [];
  const marked = heading ? `${'#'.repeat(heading)} ${text}` : text.trimEnd();
  const lines = marked.match(LINE) ?? [];
  return inRuns(lines).map((run) => run.join('').replace(/\n$/, ''));
}

/** Each piece of a long table has its first row, so that it can be read alone, unless that row is long itself. */
function tablePieces({ rows: [first = [], ...rest] }: Grid): string[] {
  const head = [first, first.map(() => '---')].map(markdownRow);
  const repeats = head.join('').length <= PASSAGE_CHARACTERS;
  return inRuns(rest.map(markdownRow)).map((run, i) => [...(i && !repeats ? [] : head), ...run].join('\n'));
}

function inRuns(lines: string[]): string[][] {
  let [run, length]: [string[], number] = [[], 0];
  const runs = [run];
  for (const line of lines) {
    if (length && length + line.length > PASSAGE_CHARACTERS) {
      [run, length] = [[], 0];
      runs.push(run);
    }
    run.push(line);
    length += line.length;
  }
  return runs;
}
