import * as z from 'zod';

export const Region = z.object({ x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) });

const Pages = z
  .array(z.tuple([z.int().min(1), z.int().min(1)]))
  .min(1)
  .max(1000);
const Span = z.tuple([z.number().min(0), z.number().max(1e6)]).refine(([from, to]) => from <= to, 'must be [from, to]');

/** The `view` in a file part's metadata. */
export const Selection = z.object({
  page: z.int().min(1).optional(),
  pages: Pages.optional(),
  region: Region.optional(),
  at: Span.optional(),
});
