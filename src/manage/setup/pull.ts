import { MurError } from '../../base/errors.ts';
import type { PullOptions } from '../../engine/host/pull/supply.ts';
import { findByName } from '../../models/discovery/catalog.ts';
import { ollamaPull } from '../../models/discovery/ollama.ts';
import type { Candidate } from './candidate.ts';
import { type OllamaServer, visit } from './find.ts';

/** Has Ollama download a model, and gives it as a candidate for `useModel`. Throws `download-failed`. */
export async function pullModel(
  { baseUrl }: OllamaServer,
  model: string,
  { onProgress, signal }: PullOptions,
): Promise<Candidate> {
  await ollamaPull({ root: baseUrl, headers: {}, signal }, model, onProgress);
  const { models } = await visit({ provider: 'ollama', baseUrl }, signal);
  const pulled = findByName(models, model) ?? findByName(models, model.toLowerCase());
  if (pulled) return pulled;
  const remedy = 'See `ollama list` for its name, and give that to `mur setup --use`.';
  throw new MurError('download-failed', `Ollama pulled ${model}, but does not list it.`, remedy);
}
