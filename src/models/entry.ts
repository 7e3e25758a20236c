// One model, as models.yaml describes it.
import * as z from 'zod';

const positive = z.int().positive('must be above 0');

export const Entry = z.looseObject({
  // Any word: a file may list providers that we cannot use beside ones that we can.
  provider: z.string(),
  model: z.string().min(1, 'is empty'),
  base_url: z.url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://' }).optional(),
  api: z.enum(['chat', 'responses']).optional(),
  secret: z
    .string()
    .regex(
      /^(env|file|cmd|keychain):./,
      'must say where the key is (env:NAME, file:PATH, cmd:COMMAND or keychain:SERVICE/ACCOUNT), not be the key',
    )
    .optional(),
  capabilities: z.array(z.string()).optional(),
  max_tokens: positive.optional(),
  context_window: positive.optional(),
  vision: z
    .looseObject({
      max_edge: z.int().min(64, 'must be at least 64').optional(),
      max_images: positive.optional(),
      max_request_bytes: positive.optional(),
      tool_images: z.enum(['native', 'relay', 'text']).optional(),
    })
    .optional(),
});

export type Entry = z.infer<typeof Entry>;
