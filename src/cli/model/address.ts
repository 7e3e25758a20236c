import { partsOf } from '../../base/errors.ts';
import { addressOf, addressText, whyUnusable } from '../../models/capabilities/providers.ts';
import type { Entry } from '../../models/config/entry.ts';

/** Where an entry's pictures would go from this environment, or why that is unknown. For commands that only show. */
export function addressLine(entry: Entry): string | undefined {
  if (entry.provider === 'embedded' || whyUnusable(entry)) return undefined;
  try {
    return addressText(addressOf(entry));
  } catch (error) {
    return partsOf(error).problem;
  }
}
