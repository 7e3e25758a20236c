// The part of a file that is asked about: pages, a region and a time.
import * as z from 'zod';
import { PAGES_FORM, parsePages } from './page-ranges.ts';
import { parseSpan, SPAN_FORM } from './video/time-range.ts';

export const Region = z.object({ x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) });

const Pages = z
  .array(z.tuple([z.int().min(1), z.int().min(1)]))
  .min(1)
  .max(1000);
const Span = z.tuple([z.number().min(0), z.number().max(1e6)]).refine(([from, to]) => from <= to, 'must be [from, to]');

/** As it is sent and stored. */
export const Selection = z.object({
  page: z.int().min(1).optional(),
  pages: Pages.optional(),
  region: Region.optional(),
  at: Span.optional(),
});

/** Parses a `Selection` as people write one: `{ pages: '2-4,9', at: '0:10-0:20' }`. */
export const WrittenSelection = Selection.extend({
  pages: z
    .union([z.string(), z.int(), z.array(z.int())])
    .transform((pages) => parsePages(String(pages)))
    .refine(Boolean, PAGES_FORM)
    .optional(),
  at: z
    .union([z.string(), z.number()])
    .transform((at) => parseSpan(String(at)))
    .refine(Boolean, SPAN_FORM)
    .optional(),
});
