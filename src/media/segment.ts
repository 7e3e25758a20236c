import type { Region } from '../image/geometry.ts';

/** Text at a place on a page or a frame: a word, a phrase, a line or a search hit. */
export interface Segment {
  text: string;
  /** In the units of `region`, on the page as it is shown. */
  box: Region;
  /** From 0 to 1, when it was read from pixels. Of several words, the lowest. */
  confidence?: number;
}
