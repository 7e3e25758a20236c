// Compares two files: two documents page by page, and anything else by one page of each.

import type { Difference } from '../../image/diff/differences.ts';
import type { Region } from '../../image/geometry.ts';
import { withholdFor } from '../picture.ts';
import type { WithheldReceipt } from '../receipt.ts';
import { type Candidate, type CompareOptions, comparePage, type PageComparison, type Side } from './compare.ts';

export interface Change extends Difference {
  page: number;
  /** The words that it had in A and has in B, where those differ and could be read. */
  text?: { before: string; after: string };
  /** Only one of the files has this page. Both boxes are then the whole of it. */
  isWholePage?: true;
}

export interface Comparison {
  /** The first page that was compared. */
  a: Side;
  b: Side;
  /** The pages that both files have, in order. */
  pages: PageComparison[];
  /** Every page was looked at. */
  isWhole: boolean;
  /** Either is a document, so a region is given with its page. */
  hasPages: boolean;
  same: boolean;
  /** Largest first, in the units of `region`. */
  regions: Change[];
}

/** Takes A and B. Gives receipts instead when either cannot be read. */
export async function compare(
  candidates: Candidate[],
  page?: number,
  { signal, mayBlock }: CompareOptions = {},
): Promise<Comparison | WithheldReceipt[]> {
  const pair = candidates.map(openedOnce);
  const first = await comparePage(pair, page ?? 1, { keepsPixels: true, mayBlock });
  if (Array.isArray(first)) return first;
  const { a, b } = first;
  const hasPages = a.file.isDocument || b.file.isDocument;
  const isWhole = hasPages && page === undefined;
  const pages = [first];
  const regions: Change[] = [];

  const last = isWhole && a.file.sha256 !== b.file.sha256 ? Math.max(a.pages, b.pages) : 0;
  for (let number = 2; number <= last; number++) {
    signal?.throwIfAborted();
    if (number <= Math.min(a.pages, b.pages)) {
      const compared = await comparePage(pair, number, { keepsPixels: false, mayBlock });
      if (Array.isArray(compared)) return compared;
      pages.push(compared);
    } else {
      const [kind, side] = b.pages > a.pages ? (['added', b] as const) : (['removed', a] as const);
      const extra = await side.file.page(number).catch((error: unknown) => withholdFor(side, error));
      if ('reason' in extra) return [extra];
      const box: Region = { x: 0, y: 0, ...extra.size };
      regions.push({ kind, box, boxInA: box, pixels: box.width * box.height, page: number, isWholePage: true });
    }
  }
  const all = [...regions, ...pages.flatMap(({ page, regions }) => regions.map((it): Change => ({ ...it, page })))];
  // A page's area in its own units may be less than that of a region as it was drawn.
  all.sort((one, other) => Number(other.isWholePage ?? 0) - Number(one.isWholePage ?? 0) || other.pixels - one.pixels);
  return { a, b, pages, isWhole, hasPages, same: !all.length && pages.every(({ same }) => same), regions: all };
}

function openedOnce(candidate: Candidate): Candidate {
  let opening: ReturnType<Candidate['open']> | undefined;
  return { ...candidate, open: () => (opening ??= candidate.open()) };
}
