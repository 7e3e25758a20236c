// A small model finds an answer in a few hundred words, and loses it in more.

import type { PageExcerpt } from '../../media/join-pages.ts';
import { type PlainPage, rankPassages } from '../../search/ranking.ts';
import { readsAsProse } from '../decline/support.ts';

const MAX_CHARACTERS = 1500;

/** All of a short text; of a longer one, the passages that bear on the question. `pages` come most wanted first. */
export function passagesFor(pages: PlainPage[], question: string, most: number = MAX_CHARACTERS): PageExcerpt[] {
  if (pages.reduce((sum, { text }) => sum + text.length, 0) <= most) return pages;
  const ranked = rankPassages(pages, question);
  // The first page is the one that is shown, which the question may have named.
  const lead = ranked.filter(({ page }) => page === pages[0]?.page).slice(0, 1);
  const chosen = new Map<number, Map<number, string>>();
  let room = most;
  for (const { page, start, text } of [...lead, ...ranked]) {
    if (room <= 0) break;
    const lines = chosen.get(page) ?? new Map<number, string>();
    const header = headerAbove(pages.find((it) => it.page === page)?.text ?? '', start);
    for (const [at, line] of [...header, ...text.split('\n').map((it, i) => [start + i, it] as const)]) {
      if (!lines.has(at)) room -= line.length;
      lines.set(at, line.slice(0, most));
    }
    chosen.set(page, lines);
  }
  return [...chosen].map(([page, lines]) => {
    const inOrder = [...lines].sort(([a], [b]) => a - b);
    // In prose, a blank line stands for what is left out. In a bill or a table it would part rows that belong together.
    const marksGaps = readsAsProse(inOrder.map(([, line]) => line).join(' '));
    const text = inOrder.map(([at, line], i) =>
      marksGaps && i && !lines.has(at - 1) && !line.startsWith('| ') ? `\n${line}` : line,
    );
    return { page, text: text.join('\n'), isPart: true };
  });
}

/** A file's text as a small model gets it. */
export function quoteOf(text: string): string {
  return `From the document:\n${text}\n`;
}

/** The two lines that head the Markdown table in which a passage starts. Without them, its columns have no names. */
function headerAbove(text: string, start: number): [at: number, line: string][] {
  const lines = text.split('\n', start + 1);
  const top = lines.findLastIndex((line) => !line.startsWith('| ')) + 1;
  return top < start ? [...lines.entries()].slice(top, top + 2) : [];
}
