import type { Region } from '../image/geometry.ts';
import type { PageRange } from '../media/page-ranges.ts';
import type { Selection } from '../media/picture.ts';
import type { Span } from '../media/video/span.ts';

export interface SelectionOptions {
  page?: PageRange[];
  pages?: PageRange[];
  region?: Region;
  at?: Span;
}

export function selectionOf({ page = [], pages = [], region, at }: SelectionOptions): Selection {
  return { pages: page.length || pages.length ? [...page, ...pages] : undefined, region, at };
}
