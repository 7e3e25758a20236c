// What a model is shown of a comparison: the list, the marked picture, and both sides of the largest regions.

import { grown, type Region } from '../../image/geometry.ts';
import type { FitLimits } from '../../image/limits.ts';
import type { Pixels } from '../../image/pixels.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { activeMasker } from '../masker.ts';
import type { Origin, View } from '../picture.ts';
import { Source } from '../source.ts';
import type { PageComparison, Side } from './compare.ts';
import type { Comparison } from './compare-files.ts';
import { marked, pagesToMark } from './mark.ts';
import { linesFor, notesOn, verdictOf } from './wording.ts';

const MAX_LISTED = 30;
const MAX_CLOSE_UPS = 4;
const MAX_MARKED_PAGES = 3;
/** A changed digit means little without its number and its label. */
const CONTEXT = 80;

export type Exhibit = string | (Origin & { content: Source; view?: View });

export async function exhibitsOf(comparison: Comparison, { maxEdge, maxTiles }: FitLimits): Promise<Exhibit[]> {
  const { a, b, pages, regions, hasPages } = comparison;
  const unlisted = regions.length - MAX_LISTED;
  const list = [
    `Pictures A and B were compared pixel by pixel. ${verdictOf(comparison)}`,
    ...(regions.length ? ['Their places in B, largest first:'] : []),
    ...linesFor(comparison).slice(0, MAX_LISTED),
    ...(unlisted > 0 ? [`${unlisted} smaller ones are not listed.`] : []),
    ...notesOn(comparison, 'model'),
  ].join('\n');
  const shown = ({ source, name, file, pages }: Side, page: number, region?: Region): Exhibit => {
    return { source, name, content: file, view: { page: pages > 1 ? page : undefined, region } };
  };
  const firstPage = pages[0]?.page ?? 1;
  if (!regions.length) return [list, 'A:', shown(a, firstPage), 'B:', shown(b, firstPage)];

  const exhibits: Exhibit[] = [list];
  const toMark = regions.some(({ isWholePage }) => !isWholePage) ? pagesToMark(comparison) : [];
  const overviews = toMark.slice(0, Math.min(MAX_MARKED_PAGES, Math.max(1, Math.floor(maxTiles / 3))));
  for (const it of overviews) {
    const [what, name] = hasPages ? [`Page ${it.page} of B`, `differences-${it.page}.png`] : ['B', 'differences.png'];
    const drawn = await overviewOf(comparison, it, maxEdge);
    if (!drawn) continue;
    const content = new Source(drawn, {
      isFromProtected: await b.file.isProtected(),
      provenance: activeMasker() ? 'masked-drawing' : 'unmasked-drawing',
    });
    exhibits.push(`${what}, with numbered boxes drawn round the regions:`, { source: b.source, name, content });
  }
  // Many added pages must not crowd out the changes on the others.
  const firstWhole = regions.find(({ isWholePage }) => isWholePage);
  const closeUps = [...regions.entries()]
    .filter(([, change]) => !change.isWholePage || change === firstWhole)
    .slice(0, Math.min(MAX_CLOSE_UPS, (maxTiles - overviews.length) >> 1));
  for (const [i, { kind, page, box, boxInA }] of closeUps) {
    const both = pages.find((it) => it.page === page);
    if (both) {
      exhibits.push(`Region ${i + 1} in A:`, shown(a, page, grown(boxInA, CONTEXT, both.a.size)));
      exhibits.push(`Region ${i + 1} in B:`, shown(b, page, grown(box, CONTEXT, both.b.size)));
    } else {
      exhibits.push(`Page ${page} of ${kind === 'added' ? 'B' : 'A'}:`, shown(kind === 'added' ? b : a, page));
    }
  }
  return exhibits;
}

/** Marks may cross a secret and keep OCR from reading it, so masks come first. Nothing where they cannot. */
async function overviewOf(comparison: Comparison, it: PageComparison, maxEdge: number): Promise<Buffer | undefined> {
  const masker = activeMasker();
  if (!masker) return marked(comparison, it, maxEdge);
  const source = comparison.b.file;
  try {
    const page = await masker.page(await source.page(it.page), { source, place: it.page });
    const { width, height } = await it.pixelsOfB();
    const pixelsOfB = (): Promise<Pixels> => page.draw({ x: 0, y: 0, ...page.size }, { width, height });
    return await marked(comparison, { ...it, pixelsOfB }, maxEdge);
  } catch (error) {
    // The close-ups meet the same fault, and get the receipts.
    if (error instanceof Unshowable) return undefined;
    throw error;
  }
}
