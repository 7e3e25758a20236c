// LM Studio's own lists, which say whether a model sees. Its /api/v1 came with version 0.4.
import * as z from 'zod';
import type { Catalog } from './catalog.ts';
import { ask, listOf, ModelName, maybe, type Server } from './server.ts';

const ModelV1 = z
  .object({
    key: ModelName,
    type: z.enum(['llm', 'embedding']),
    capabilities: maybe(z.object({ vision: z.boolean(), trained_for_tool_use: maybe(z.boolean()) })),
  })
  .transform(({ key, type, capabilities }) => ({
    model: key,
    vision: type === 'llm' && capabilities?.vision,
    tools: capabilities?.trained_for_tool_use,
  }));

const ModelV0 = z
  .object({ id: ModelName, type: z.enum(['vlm', 'llm', 'embeddings']), capabilities: maybe(z.array(z.string())) })
  .transform(({ id, type, capabilities }) => ({
    model: id,
    vision: type === 'vlm',
    tools: capabilities?.includes('tool_use'),
  }));

/** `undefined` for any other server. */
export async function lmStudioCatalog(server: Server): Promise<Catalog | undefined> {
  const [v1, v0] = await Promise.all([
    ask(server, '/api/v1/models', z.object({ models: listOf(ModelV1) })),
    ask(server, '/api/v0/models', z.object({ data: listOf(ModelV0) })),
  ]);
  const models = [v1.value?.models, v0.value?.data].find((list) => list?.length);
  return models && { runner: 'LM Studio', models };
}
