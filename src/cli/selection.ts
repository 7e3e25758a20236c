import type { Region } from '../vision/geometry.ts';
import type { PageRange } from '../vision/page-ranges.ts';
import type { Selection } from '../vision/picture.ts';
import type { Span } from '../vision/video/span.ts';

export interface SelectionOptions {
  page?: PageRange[];
  pages?: PageRange[];
  region?: Region;
  at?: Span;
}

export function selectionOf({ page = [], pages = [], region, at }: SelectionOptions): Selection {
  return { pages: page.length || pages.length ? [...page, ...pages] : undefined, region, at };
}
