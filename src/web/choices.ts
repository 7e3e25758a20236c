// The models that the page offers: those that setup found, and those of models.yaml that it could not find.
import { isLoopback } from '../base/loopback.ts';
import { type Candidate, type Found, shortlist } from '../manage/setup.ts';
import { addressOf, whyUnusable } from '../models/capabilities/providers.ts';
import type { Entry } from '../models/config/entry.ts';
import { Registry } from '../models/config/registry.ts';
import type { ModelChoice } from './api.ts';

interface Offer {
  candidate: Candidate;
  choice: ModelChoice;
}

/** The built-in model comes last. */
export function choicesOf({ candidates, withoutVision }: Found): Offer[] {
  const known = new Set([...candidates, ...withoutVision].map(idOf));
  const saved = [...new Registry().entries].flatMap(([key, entry]): Offer[] => {
    const candidate = candidateOf(entry);
    if (!candidate || known.has(idOf(candidate))) return [];
    known.add(idOf(candidate));
    return [offerOf(candidate, { savedAs: key })];
  });
  const listed = new Set(shortlist(candidates));
  const found = candidates.map((candidate) => offerOf(candidate, { isExtra: !listed.has(candidate) }));
  return found.toSpliced(-1, 0, ...saved);
}

/** The page gets no `baseUrl`, which may hold a password. */
function offerOf(candidate: Candidate, more: Pick<ModelChoice, 'savedAs' | 'isExtra'>): Offer {
  const { baseUrl: _, ...facts } = candidate;
  return { candidate, choice: { ...facts, ...more, id: idOf(candidate) } };
}

/** One server may be reached through several providers, so the provider counts only at a vendor. */
function idOf({ provider, host, model }: Candidate): string {
  return `${host ?? provider} ${model}`;
}

function candidateOf(entry: Entry): Candidate | undefined {
  const { provider, model, base_url: baseUrl, capabilities } = entry;
  if (provider === 'embedded' || whyUnusable(entry) || capabilities?.includes('vision') === false) return undefined;
  try {
    const address = addressOf(entry);
    const { host, hostname } = new URL(address.baseUrl);
    const place = address.official ? {} : { host, isOnLoopback: isLoopback(hostname) };
    return { provider, model, baseUrl, local: false, ...place };
  } catch {
    // The provider's variable holds no address, which `skipped` says.
    return undefined;
  }
}
