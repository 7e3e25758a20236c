// Finds the models that the user already has.
import { totalmem } from 'node:os';
import { messageOf } from '../../base/errors.ts';
import { isLoopback } from '../../base/loopback.ts';
import { BUILTIN_MODEL } from '../../engine/builtin.ts';
import { addressOf, addressText, providersWithServer } from '../../models/capabilities/providers.ts';
import type { Catalog } from '../../models/discovery/catalog.ts';
import { type Fault, rootOf } from '../../models/discovery/server.ts';
import { providerSource, type Source, serverSources } from '../../models/discovery/sources.ts';
import { Model } from '../../models/model.ts';
import type { Candidate } from './candidate.ts';
import { type Recommendation, recommendedModel } from './recommend.ts';

/** An Ollama that can be told to pull. */
export interface OllamaServer {
  baseUrl: string;
  host: string;
  local: boolean;
}

export interface PullOffer extends Recommendation {
  server: OllamaServer;
}

/** A place that the user named, by a flag or a variable, and that gave no models. */
export interface Skipped {
  /** The server's address without any password, or the provider whose variable holds no address. */
  place: string;
  keyVariable?: string;
  fault: Fault | { reason: 'setting'; message: string };
}

export interface Found {
  /** Models on this machine that see come first, and the built-in model last. */
  candidates: Candidate[];
  /** The models that are known not to see. */
  withoutVision: Candidate[];
  /** The Ollama to pull into, by preference one on this machine. */
  ollama?: OllamaServer;
  /** Set where that Ollama has no model of its own that sees. */
  pullOffer?: PullOffer;
  skipped: Skipped[];
}

export interface FindOptions {
  /** In place of the usual ports, as MUR_SETUP_URLS is. */
  urls?: string[];
  signal?: AbortSignal;
}

export const BUILTIN_CANDIDATE: Candidate = {
  provider: 'embedded',
  model: BUILTIN_MODEL,
  local: true,
  vision: true,
  tools: false,
};

interface Visit {
  models: Candidate[];
  ollama?: OllamaServer;
  skipped?: Skipped;
}

/** Changes nothing, and sends no picture. A key goes only to its own provider's address. */
export async function findModels({ urls, signal }: FindOptions = {}): Promise<Found> {
  const servers = serverSources(urls, process.env);
  // Where a variable and a port name the same server, the variable comes first, since it may bring a key.
  const visits = await Promise.all([
    ...providersWithServer().map((provider) => visitProvider(provider, signal)),
    ...servers.map((source) => visit(source, signal)),
  ]);
  const models = withoutRepeats(visits.flatMap((one) => one.models)).sort((a, b) => rankOf(a) - rankOf(b));
  const candidates = models.filter(({ vision }) => vision !== false);
  const ollamas = visits.flatMap((one) => one.ollama ?? []);
  const ollama = ollamas.find(({ local }) => local) ?? ollamas[0];
  const hasOwn = candidates.some((one) => one.runner === 'Ollama' && one.vision && !one.isRelayed);
  return {
    candidates: [...candidates, BUILTIN_CANDIDATE],
    withoutVision: models.filter(({ vision }) => vision === false),
    ollama,
    pullOffer: ollama && !hasOwn ? pullOfferFor(ollama) : undefined,
    skipped: visits.flatMap((one) => one.skipped ?? []),
  };
}

async function visitProvider(provider: Source, signal?: AbortSignal): Promise<Visit> {
  try {
    const source = providerSource(provider, process.env);
    return source ? await visit(source, signal) : { models: [] };
  } catch (error) {
    signal?.throwIfAborted();
    const fault = { reason: 'setting' as const, message: messageOf(error) };
    return { models: [], skipped: { place: provider.provider, fault } };
  }
}

export async function visit(source: Source, signal?: AbortSignal): Promise<Visit> {
  const { provider, baseUrl, urlVariable, keyVariable, isGuess } = source;
  const entry = { provider, model: '', base_url: baseUrl };
  const server = await new Model({ key: provider, entry }).unlock();
  const { value: catalog, fault } = await server.catalog(signal);
  if (catalog) return visitOf(source, catalog);
  const place = addressText({ ...addressOf(entry), urlVariable });
  return { models: [], skipped: isGuess ? undefined : { place, keyVariable, fault } };
}

function visitOf(source: Source, { runner, models }: Catalog): Visit {
  const address = addressOf({ provider: source.provider, base_url: source.baseUrl });
  const { host, hostname, username, password } = new URL(address.baseUrl);
  const isHere = isLoopback(hostname);
  const staysInVariable = Boolean(source.urlVariable && (username || password));
  // Only Ollama's own API can set the size of the context. Behind a gateway that wants a key, it is left as it is.
  const isOllama = runner === 'Ollama' && (source.provider === 'ollama' || isHere || !source.keyVariable);
  const place = isOllama
    ? { provider: 'ollama', baseUrl: rootOf(address.baseUrl) }
    : { provider: source.provider, baseUrl: address.baseUrl, keyVariable: source.keyVariable };
  const reach = address.official ? { ...place, baseUrl: undefined } : { ...place, host, isOnLoopback: isHere };
  // A password is not copied into models.yaml, so that entry goes on following its variable.
  const byVariable = { provider: source.provider === 'local' ? 'openai' : source.provider, baseUrl: undefined };
  return {
    models: models.map((served) => ({
      ...served,
      ...reach,
      ...(staysInVariable && byVariable),
      runner,
      local: isHere && runner !== undefined && !served.isRelayed,
    })),
    ollama: isOllama && !staysInVariable ? { baseUrl: place.baseUrl, host, local: isHere } : undefined,
  };
}

function withoutRepeats(models: Candidate[]): Candidate[] {
  const seen = new Set<string>();
  return models.filter(({ provider, host, baseUrl, model }) => {
    const server = baseUrl ? rootOf(baseUrl) : (host ?? provider);
    const id = `${server.replace('//localhost:', '//127.0.0.1:')} ${model}`;
    return !seen.has(id) && seen.add(id);
  });
}

function rankOf({ local, vision }: Candidate): number {
  return (local ? 0 : 2) + (vision ? 0 : 1);
}

function pullOfferFor(server: OllamaServer): PullOffer {
  // A container may get less than the machine has. Another machine's memory is not known.
  const memory = server.local ? Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) : 0;
  return { server, ...recommendedModel(memory) };
}
