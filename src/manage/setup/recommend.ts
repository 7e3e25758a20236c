// Which models to put before a person.
import type { Candidate } from './candidate.ts';

export interface Recommendation {
  model: string;
  /** Roughly, what is downloaded. */
  bytes: number;
}

/** The 4B model and its context take about 6 GB, which leaves too little of a machine with 8. */
const MEMORY_FOR_4B = 11e9;
const MAX_SHOWN_A_SERVER = 4;

export function recommendedModel(memoryBytes: number): Recommendation {
  return memoryBytes >= MEMORY_FOR_4B ? { model: 'qwen3.5:4b', bytes: 3.4e9 } : { model: 'qwen3.5:2b', bytes: 2.7e9 };
}

/** For a menu. A vendor or a gateway lists dozens, so of a long list only the first of each family is kept, up to four. */
export function shortlist(candidates: Candidate[]): Candidate[] {
  const serverOf = ({ provider, host }: Candidate): string => `${provider} ${host}`;
  return candidates.filter((candidate) => {
    const siblings = candidates.filter((other) => serverOf(other) === serverOf(candidate));
    if (candidate.runner || siblings.length <= MAX_SHOWN_A_SERVER) return true;
    const families = siblings.map(({ model }) => familyOf(model));
    const firsts = [...new Set(families)].slice(0, MAX_SHOWN_A_SERVER);
    return firsts.some((family) => siblings[families.indexOf(family)] === candidate);
  });
}

/** A name without its version and date: `claude-sonnet` for claude-sonnet-5-6. */
function familyOf(model: string): string {
  return model.replace(/-(\d[\d.]*|latest|preview)(?=-|$)/g, '');
}
