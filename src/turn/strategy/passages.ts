// A small model finds an answer in a few hundred words, and loses it in more.

import type { PageExcerpt } from '../../media/join-pages.ts';
import { type PlainPage, rankPassages } from '../../search/ranking.ts';

const MAX_CHARACTERS = 1500;

/** All of a short text; of a longer one, the passages that bear on the question. `pages` come most wanted first. */
export function passagesFor(pages: PlainPage[], question: string): PageExcerpt[] {
  if (pages.reduce((sum, { text }) => sum + text.length, 0) <= MAX_CHARACTERS) return pages;
  const ranked = rankPassages(pages, question);
  // The first page is the one that is shown, which the question may have named.
  const lead = ranked.filter(({ page }) => page === pages[0]?.page).slice(0, 1);
  const chosen = new Map<number, Map<number, string>>();
  let room = MAX_CHARACTERS;
  for (const { page, start, text } of [...lead, ...ranked]) {
    if (room <= 0) break;
    const lines = chosen.get(page) ?? new Map<number, string>();
    for (const [i, line] of text.split('\n').entries()) {
      if (!lines.has(start + i)) room -= line.length;
      lines.set(start + i, line.slice(0, MAX_CHARACTERS));
    }
    chosen.set(page, lines);
  }
  return [...chosen].map(([page, lines]) => {
    const inOrder = [...lines].sort(([a], [b]) => a - b);
    return { page, text: inOrder.map(([, line]) => line).join('\n'), isPart: true };
  });
}
