// Asks the server of an entry what it serves, so that a wrong name or address is known before the first question.
import { addressOf, addressText } from '../models/capabilities/providers.ts';
import type { Entry } from '../models/config/entry.ts';
import type { Catalog } from '../models/discovery/catalog.ts';
import type { Fault } from '../models/discovery/server.ts';
import { Model } from '../models/model.ts';

export type ServerReport = {
  /** For people. */
  address: string;
  /** The address with the `/v1` that it lacks. Without a catalog this is a guess, from its having no path. */
  betterUrl?: string;
} & ({ catalog: Catalog; fault?: undefined } | { catalog?: undefined; fault: Fault });

/** Throws only when the entry's key cannot be had. */
export async function askServer(key: string, entry: Entry): Promise<ServerReport> {
  const where = addressOf(entry);
  const { api, baseUrl } = where;
  const address = addressText(where);
  const server = await new Model({ key, entry }).unlock();
  const mayLackV1 = (api === 'chat' || api === 'responses') && !baseUrl.endsWith('/v1');
  const withV1 = { ...entry, base_url: `${baseUrl}/v1` };
  const [given, mended] = await Promise.all([
    server.catalog(),
    mayLackV1 ? new Model({ key, entry: withV1 }).unlock().then((it) => it.catalog()) : undefined,
  ]);
  const betterUrl = `${addressText({ ...where, urlVariable: undefined })}/v1`;
  // An address with a path of its own, such as /api/paas/v4, is right if it answers.
  const isOrigin = new URL(baseUrl).pathname === '/';
  if (mended?.value && (isOrigin || given.fault)) return { address, catalog: mended.value, betterUrl };
  if (!given.fault) return { address, catalog: given.value };
  return { address, fault: given.fault, betterUrl: mayLackV1 && isOrigin ? betterUrl : undefined };
}
