// Ollama's own routes: its models, and pulling another.
import pLimit from 'p-limit';
import * as z from 'zod';
import { MurError } from '../../base/errors.ts';
import { linesOf, networkCause, requestJson } from '../../base/http.ts';
import type { OnProgress } from '../../base/progress.ts';
import { parseJson, quoted } from '../../base/text.ts';
import type { Catalog, ServedModel } from './catalog.ts';
import { type Answer, ask, boundedText, listOf, ModelName, maybe, type Server } from './server.ts';

/** Ollama reads a model's file for each question about it. */
const SHOWS_AT_ONCE = 8;
/** A template or a licence comes after the weights, and would only set a full bar back. */
const MIN_LAYER_BYTES = 1_000_000;

const Tags = z.object({ models: listOf(z.object({ name: ModelName, remote_host: maybe(z.string()) })) });
const Shown = z.object({ capabilities: maybe(z.array(z.string())), remote_host: maybe(z.string()) });

export async function ollamaCatalog(server: Server): Promise<Answer<Catalog>> {
  const { value: tags, fault } = await ask(server, '/api/tags', Tags);
  if (fault) return { fault };
  const limit = pLimit(SHOWS_AT_ONCE);
  let isStalled = false;
  const describe = async (name: string, isRemote: boolean): Promise<ServedModel> => {
    const shown = isStalled ? undefined : await ask(server, '/api/show', Shown, { model: name });
    isStalled ||= shown?.fault?.reason === 'timeout';
    return {
      model: name,
      vision: shown?.value?.capabilities?.includes('vision'),
      tools: shown?.value?.capabilities?.includes('tools'),
      isRelayed: isRemote || Boolean(shown?.value?.remote_host),
    };
  };
  const models = await Promise.all(tags.models.map((tag) => limit(describe, tag.name, Boolean(tag.remote_host))));
  return { value: { runner: 'Ollama', models } };
}

const bytes = maybe(z.number().nonnegative());
const PullLine = z.object({
  status: maybe(z.string()),
  error: maybe(z.string()),
  digest: maybe(z.string()),
  total: bytes,
  completed: bytes,
});

/** Has Ollama download a model. It keeps what it has got, so a pull that broke off resumes. */
export async function ollamaPull(server: Server, model: string, onProgress: OnProgress): Promise<void> {
  const { root, headers, signal } = server;
  const failure = (cause: string): MurError =>
    new MurError('download-failed', `Ollama could not pull ${model}: ${quoted(cause, [])}`, pullRemedy(cause));
  const layers = new Map<string, { done: number; total: number }>();
  try {
    const response = await requestJson({ url: new URL(`${root}/api/pull`), headers }, { model }, signal);
    if (response.statusCode !== 200) {
      const said = PullLine.safeParse(parseJson(await boundedText(response))).data?.error;
      throw failure(said ?? `it answered ${response.statusCode}`);
    }
    for await (const line of linesOf(response)) {
      const { status, error, digest, total, completed = 0 } = PullLine.safeParse(parseJson(line)).data ?? {};
      // A failure comes after the status 200, as a line of the stream.
      if (error) throw failure(error);
      if (status === 'success') return;
      if (!digest || !total || total < MIN_LAYER_BYTES) continue;
      layers.set(digest, { done: completed, total });
      const sum = (field: 'done' | 'total'): number => [...layers.values()].reduce((n, layer) => n + layer[field], 0);
      onProgress({
        type: 'progress',
        label: `Pulling ${model}`,
        done: sum('done'),
        total: sum('total'),
        unit: 'bytes',
      });
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof MurError ? error : failure(networkCause(error));
  }
  throw failure('its answer broke off');
}

function pullRemedy(cause: string): string {
  if (/file does not exist|not found|invalid model name/i.test(cause)) return 'Check the name at ollama.com/library.';
  if (/no space/i.test(cause)) return 'Free some disk space, and try again.';
  if (/newer version/i.test(cause)) return 'Update Ollama, and try again.';
  return 'Check that Ollama is running and can reach the internet, and try again.';
}
