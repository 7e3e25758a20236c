// A watch as the profile holds it.
import * as z from 'zod';
import { parseDuration } from '../base/duration.ts';
import { parseRegion } from '../image/geometry.ts';

/** The watch under which a webhook's posts are listed. */
export const WEBHOOK = 'webhook';

const filled = z.string().trim().min(1, 'is empty');
const duration = z.string().refine((it) => parseDuration(it) !== undefined, 'must be a time such as 2s or 5m');
const url = z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' });

export const WatchEntry = z.looseObject({
  id: z
    .string()
    .regex(/^\w[\w-]{0,63}$/, 'must be up to 64 letters, digits, _ and -')
    .refine((id) => id !== WEBHOOK, "is taken by the webhook's posts"),
  /** A folder, a URL, or a secret's reference to a URL. */
  source: filled,
  ask: filled,
  fields: filled.optional(),
  evidence: z.boolean().optional(),
  date_order: z.enum(['dmy', 'mdy']).optional(),
  existing: z.boolean().optional(),
  out: filled.optional(),
  every: duration.refine((it) => parseDuration(it) !== 0, 'must be above 0').optional(),
  region: z.string().refine(parseRegion, 'must be X,Y,WIDTH,HEIGHT in pixels').optional(),
  max_per_hour: z.int().positive('must be above 0').optional(),
  notify: url.optional(),
  ntfy: url.optional(),
  run: filled.optional(),
  when: filled.optional(),
  cooldown: duration.optional(),
});

export type WatchEntry = z.infer<typeof WatchEntry>;

export interface WatchStatus {
  id: string;
  /** What keeps it from watching, or from telling. */
  faults: string[];
}
