// Asks a server for its models, by the routes of its API.
import * as z from 'zod';
import type { Address } from '../capabilities/providers.ts';
import type { Catalog, ServedModel } from './catalog.ts';
import { lmStudioCatalog } from './lm-studio.ts';
import { ollamaCatalog } from './ollama.ts';
import { type Answer, ask, listOf, ModelName, maybe, rootOf, type Server } from './server.ts';

/** Where a list has no field for it, these names still tell of a model that answers no questions. */
const NOT_FOR_CHAT = /embed|rerank|whisper|moderation|dall-e|(^|-)(tts|transcribe|realtime|audio)(-|$)/i;
/** OpenAI's and Google's lists say nothing of pictures, so their text-only and single-purpose models go by name. */
const NOT_FOR_PICTURES =
  /^(babbage|davinci|sora|gpt-3|gpt-4(-\d{4}|$)|o[13]-mini|o1-preview|aqa)|(^|-)(image|search|research|instruct|live|robotics|computer)(-|$)/;

const words = maybe(z.array(z.string()));

/** An item of `/v1/models`, with what each server adds. */
const Listed = z.object({
  id: ModelName,
  owned_by: maybe(z.string()),
  created: maybe(z.number()),
  // OpenRouter, and llama.cpp as a router
  architecture: maybe(z.object({ input_modalities: words })),
  supported_parameters: words,
  capabilities: maybe(
    z.object({
      // Mistral
      vision: maybe(z.boolean()),
      function_calling: maybe(z.boolean()),
      // Anthropic
      image_input: maybe(z.object({ supported: z.boolean() })),
    }),
  ),
});
type Listed = z.infer<typeof Listed>;

/** An Ollama without models gives null. */
const List = z.object({ data: listOf(Listed).or(z.null().transform((): Listed[] => [])) });

const GeminiList = z.object({ models: listOf(z.object({ name: ModelName, supportedGenerationMethods: words })) });

const LlamaProps = z.object({
  modalities: z.object({ vision: z.boolean() }),
  chat_template_caps: maybe(z.object({ supports_tools: z.boolean() })),
});

/** A vendor's models come newest first. */
export async function listModels(
  { api, baseUrl, official }: Pick<Address, 'api' | 'baseUrl' | 'official'>,
  headers: Record<string, string>,
  signal?: AbortSignal,
): Promise<Answer<Catalog>> {
  const server = { root: rootOf(baseUrl), headers, signal };
  if (api === 'ollama') return ollamaCatalog(server);
  if (api === 'gemini') return geminiCatalog(server);
  const path = api === 'anthropic' ? '/v1/models?limit=1000' : '/models';
  const { value, fault } = await ask({ ...server, root: baseUrl }, path, List);
  if (fault) return { fault };
  if (!official) return { value: await runnerCatalog(server, value.data) };
  const newestFirst = value.data.toSorted((a, b) => (b.created ?? 0) - (a.created ?? 0));
  return { value: { models: newestFirst.map(servedModel).map(judgedByName) } };
}

function servedModel({ id, architecture, supported_parameters, capabilities }: Listed): ServedModel {
  const stated =
    architecture?.input_modalities?.includes('image') ?? capabilities?.vision ?? capabilities?.image_input?.supported;
  return {
    model: id,
    vision: stated ?? (NOT_FOR_CHAT.test(id) ? false : undefined),
    tools: supported_parameters?.includes('tools') ?? capabilities?.function_calling,
  };
}

function judgedByName(served: ServedModel): ServedModel {
  return { ...served, vision: served.vision ?? (NOT_FOR_PICTURES.test(served.model) ? false : undefined) };
}

/** Tells which program serves the list, and asks its own routes for what the list leaves out. */
async function runnerCatalog(server: Server, listed: Listed[]): Promise<Catalog> {
  const models = listed.map(servedModel);
  const owner = listed[0]?.owned_by;
  if (owner === 'vllm') return { runner: 'vLLM', models };
  // Before Ollama, whose /api/tags some builds of llama.cpp imitate.
  if (owner === 'llamacpp') return { runner: 'llama.cpp', models: await withLlamaProps(server, models) };
  const [ollama, lmStudio] = await Promise.all([ollamaCatalog(server), lmStudioCatalog(server)]);
  return lmStudio ?? ollama.value ?? { models };
}

/** `/props` describes the one model of a plain llama-server. A router's has no `modalities`. */
async function withLlamaProps(server: Server, models: ServedModel[]): Promise<ServedModel[]> {
  const { value: props } = await ask(server, '/props', LlamaProps);
  if (!props) return models;
  const [vision, tools] = [props.modalities.vision, props.chat_template_caps?.supports_tools];
  return models.map(({ model }) => ({ model, vision, tools }));
}

async function geminiCatalog(server: Server): Promise<Answer<Catalog>> {
  const { value, fault } = await ask(server, '/v1beta/models?pageSize=1000', GeminiList);
  if (fault) return { fault };
  const models = value.models.map(({ name, supportedGenerationMethods: methods }) => {
    const model = name.replace(/^models\//, '');
    const answers = methods?.includes('generateContent') !== false && !NOT_FOR_CHAT.test(model);
    return judgedByName({ model, vision: answers ? undefined : false });
  });
  // The list has no dates.
  const version = ({ model }: ServedModel): number => Number(/^gemini-(\d+(?:\.\d+)?)-/.exec(model)?.[1] ?? 0);
  return { value: { models: models.sort((a, b) => version(b) - version(a)) } };
}
