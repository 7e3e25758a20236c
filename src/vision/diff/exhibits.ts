// What a model is shown of a comparison: the list, the marked picture, and both sides of the largest regions.
import { grown, type Region } from '../geometry.ts';
import type { FitLimits } from '../limits.ts';
import type { Origin, View } from '../picture.ts';
import type { Source } from '../source.ts';
import type { Comparison, Side } from './compare.ts';
import { marked } from './mark.ts';
import { lineFor, notesOn, verdictOf } from './wording.ts';

const MAX_LISTED = 30;
const MAX_CLOSE_UPS = 4;
/** A changed digit means little without its number and its label. */
const CONTEXT = 80;

export type Exhibit = string | (Origin & { content: Buffer | Source; view?: View });

export async function exhibitsOf(comparison: Comparison, { maxEdge, maxTiles }: FitLimits): Promise<Exhibit[]> {
  const { a, b, page, regions } = comparison;
  const unlisted = regions.length - MAX_LISTED;
  const list = [
    `Pictures A and B were compared pixel by pixel. ${verdictOf(comparison)}`,
    ...(regions.length ? ['Their places in B, largest first:'] : []),
    ...regions.slice(0, MAX_LISTED).map(lineFor),
    ...(unlisted > 0 ? [`${unlisted} smaller ones are not listed.`] : []),
    ...notesOn(comparison, 'model'),
  ].join('\n');
  const shown = ({ source, name, file, size, pages }: Side, box?: Region): Exhibit => {
    const region = box && grown(box, CONTEXT, size);
    return { source, name, content: file, view: { page: pages > 1 ? page : undefined, region } };
  };
  if (!regions.length) return [list, 'A:', shown(a), 'B:', shown(b)];

  const closeUps = regions.slice(0, Math.min(MAX_CLOSE_UPS, (maxTiles - 1) >> 1));
  return [
    list,
    'B, with numbered boxes drawn round the regions:',
    { source: b.source, name: 'differences.png', content: await marked(comparison, maxEdge) },
    ...closeUps.flatMap(({ box, boxInA }, i) => [
      `Region ${i + 1} in A:`,
      shown(a, boxInA),
      `Region ${i + 1} in B:`,
      shown(b, box),
    ]),
  ];
}
