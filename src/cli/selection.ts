import type { Region } from '../vision/geometry.ts';
import type { PageRange } from '../vision/page-ranges.ts';
import type { Selection } from '../vision/picture.ts';

export interface SelectionOptions {
  page?: PageRange[];
  pages?: PageRange[];
  region?: Region;
}

export function selectionOf({ page = [], pages = [], region }: SelectionOptions): Selection {
  return { pages: page.length || pages.length ? [...page, ...pages] : undefined, region };
}
