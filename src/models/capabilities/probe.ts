// Asks a server what its model can do. Some drop a picture without a word, so asking beats trying.
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { requestJson } from '../../base/http.ts';
import type { Api, Traits } from './providers.ts';

/** A server that is slower to say is not waited for. */
const PATIENCE_MS = 3000;
/** What Ollama gives a request that cannot ask for more, on most machines. It trims past that silently. */
const OLLAMA_OWN_CONTEXT = 4096;

export interface Subject {
  api: Api;
  model: string;
  baseUrl: string;
  official: boolean;
  headers: Record<string, string>;
}

export type Findings = Partial<
  Pick<Traits, 'sees' | 'callsTools' | 'contextWindow' | 'toolImages' | 'takesSchemaRefs'>
>;

/** One kind of server: what to ask it, and how to read its answer. */
interface Probe {
  /** From the server's root. */
  path: string;
  body?: unknown;
  findings: z.ZodType<Findings>;
}

const size = z.int().positive().optional().catch(undefined);
const words = z.array(z.string()).optional();

const anthropic = ({ model }: Subject): Probe => ({
  path: `/v1/models/${encodeURIComponent(model)}`,
  findings: z
    .object({ capabilities: z.object({ image_input: z.object({ supported: z.boolean() }) }), max_input_tokens: size })
    .transform((it) => ({ sees: it.capabilities.image_input.supported, contextWindow: it.max_input_tokens })),
});

const ollama = ({ model, api }: Subject): Probe => ({
  path: '/api/show',
  body: { model },
  findings: z.object({ capabilities: words, model_info: z.record(z.string(), z.unknown()) }).transform((it) => {
    const trained = size.parse(it.model_info[`${it.model_info['general.architecture']}.context_length`]);
    return {
      sees: it.capabilities?.includes('vision'),
      callsTools: it.capabilities?.includes('tools'),
      contextWindow: api === 'ollama' ? trained : OLLAMA_OWN_CONTEXT,
      takesSchemaRefs: false,
      toolImages: 'relay' as const,
    };
  }),
});

const llamaCpp = (): Probe => ({
  path: '/props',
  findings: z
    .object({
      modalities: z.object({ vision: z.boolean() }),
      default_generation_settings: z.object({ n_ctx: size }),
      chat_template_caps: z.object({ supports_tools: z.boolean() }).optional().catch(undefined),
    })
    .transform((it) => ({
      sees: it.modalities.vision,
      // A template without tools drops them without a word.
      callsTools: it.chat_template_caps?.supports_tools,
      contextWindow: it.default_generation_settings.n_ctx,
      toolImages: 'relay' as const,
    })),
});

const lmStudio = ({ model }: Subject): Probe => ({
  path: `/api/v0/models/${encodeURIComponent(model)}`,
  findings: z
    .object({ type: z.enum(['vlm', 'llm']), loaded_context_length: size })
    .transform((it) => ({ sees: it.type === 'vlm', contextWindow: it.loaded_context_length })),
});

const Listed = z.object({
  id: z.string(),
  // OpenRouter
  architecture: z.object({ input_modalities: words }).optional().catch(undefined),
  supported_parameters: words.catch(undefined),
  context_length: size,
  // Mistral
  capabilities: z.object({ vision: z.boolean(), function_calling: z.boolean() }).optional().catch(undefined),
  max_context_length: size,
  // vLLM
  max_model_len: size,
});

const modelList = ({ model }: Subject): Probe => ({
  path: '/v1/models',
  findings: z.object({ data: z.array(Listed) }).transform(({ data }) => {
    const it = data.find(({ id }) => id === model);
    return {
      sees: it?.architecture?.input_modalities?.includes('image') ?? it?.capabilities?.vision,
      callsTools: it?.supported_parameters?.includes('tools') ?? it?.capabilities?.function_calling,
      contextWindow: it?.context_length ?? it?.max_context_length ?? it?.max_model_len,
    };
  }),
});

function probesFor({ api, official }: Subject): ((subject: Subject) => Probe)[] {
  if (api === 'gemini') return [];
  if (api === 'ollama') return [ollama];
  if (api === 'anthropic') return official ? [anthropic] : [anthropic, ollama, llamaCpp, lmStudio];
  return official ? [] : [ollama, llamaCpp, lmStudio, modelList];
}

/** Gives `undefined` when the server could not be reached, so that it is worth asking again. */
export async function probe(subject: Subject): Promise<Findings | undefined> {
  const root = subject.baseUrl.replace(/\/v1$/, '');
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const answers = await Promise.allSettled(
    probesFor(subject).map(async (probeOf) => {
      const { path, body, findings } = probeOf(subject);
      const response = await requestJson({ url: new URL(root + path), headers: subject.headers }, body, signal);
      return findings.safeParse(await json(response).catch(() => undefined)).data ?? {};
    }),
  );
  const heard = answers.flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value] : []));
  if (answers.length && !heard.length && !signal.aborted) return undefined;
  // Servers imitate one another's routes. The first in the list that says a thing is believed.
  const facts = heard.toReversed().flatMap((findings) => Object.entries(findings));
  return Object.fromEntries(facts.filter(([, value]) => value !== undefined));
}
