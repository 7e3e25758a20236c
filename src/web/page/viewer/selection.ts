import { formatSize } from '../../../image/geometry.ts';
import { formatRanges, type PageRange } from '../../../media/page-ranges.ts';
import type { Selection } from '../../../media/picture.ts';
import { formatSpan, WHOLE } from '../../../media/video/time-range.ts';

/** `pages 2–4, 9`, `0:12.5`, or `page 3, 200×80 at 40, 600`. Empty for all of a file. */
export function describeSelection({ page, pages, at = WHOLE, region }: Selection = {}): string {
  const ranges = pages ?? (page ? [[page, page] satisfies PageRange] : []);
  const isOne = ranges.length === 1 && ranges[0]?.[0] === ranges[0]?.[1];
  const which = ranges.length > 0 && `${isOne ? 'page' : 'pages'} ${formatRanges(ranges)}`;
  const when = at.join() !== WHOLE.join() && formatSpan(at);
  return [which, when, region && `${formatSize(region)} at ${region.x}, ${region.y}`].filter(Boolean).join(', ');
}
