// The part of a Chat Completions request that the engine takes, and its reasons for refusing one.
import * as z from 'zod';

const MAX_ANSWER_TOKENS = 512;
const DATA_URL = /^data:image\/(?:png|jpeg);base64,/;

const partSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('image_url'),
    image_url: z.object({
      url: z.string().regex(DATA_URL, 'Expected the data URL of a PNG or JPEG'),
      detail: z.enum(['low', 'high', 'auto']).optional(),
    }),
  }),
]);

const messageSchema = z
  .object({ role: z.enum(['system', 'user', 'assistant']), content: z.union([z.string(), z.array(partSchema)]) })
  .transform(({ role, content }) => ({ role, parts: typeof content === 'string' ? [content] : content.map(unwrap) }));

const requestSchema = z.object({
  model: z.string().min(1),
  stream: z.literal(true),
  messages: z.array(messageSchema).min(1),
  max_tokens: z
    .int()
    .positive()
    .default(MAX_ANSWER_TOKENS)
    .transform((wanted) => Math.min(wanted, MAX_ANSWER_TOKENS)),
  response_format: z
    .object({ type: z.literal('json_schema'), json_schema: z.object({ schema: z.record(z.string(), z.unknown()) }) })
    .optional(),
  /** The last message's question. Asks for a short answer, and for how likely that is to be right. */
  mur_question: z.string().optional(),
});

export type ChatRequest = z.infer<typeof requestSchema>;

export class BadRequest extends Error {}

export class ContextExceeded extends BadRequest {
  readonly promptTokens: number;
  readonly contextTokens: number;

  constructor(promptTokens: number, contextTokens: number) {
    super(`The prompt has ${promptTokens} tokens, which exceeds the model's context size of ${contextTokens}.`);
    this.promptTokens = promptTokens;
    this.contextTokens = contextTokens;
  }
}

export function parseRequest(body: unknown): ChatRequest {
  const { data, error } = requestSchema.safeParse(body);
  if (error) throw new BadRequest(z.prettifyError(error));
  return data;
}

function unwrap(part: z.infer<typeof partSchema>): string | { bytes: Buffer; detail?: 'low' | 'high' | 'auto' } {
  if (part.type === 'text') return part.text;
  const { url, detail } = part.image_url;
  return { bytes: Buffer.from(url.replace(DATA_URL, ''), 'base64'), detail };
}
