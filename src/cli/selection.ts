import type { Region } from '../image/geometry.ts';
import type { PageRange } from '../media/page-ranges.ts';
import type { Selection } from '../media/picture.ts';
import type { TimeRange } from '../media/video/time-range.ts';

export interface SelectionOptions {
  page?: PageRange[];
  pages?: PageRange[];
  region?: Region;
  at?: TimeRange;
}

export function selectionOf({ page = [], pages = [], region, at }: SelectionOptions): Selection {
  return { pages: page.length || pages.length ? [...page, ...pages] : undefined, region, at };
}
