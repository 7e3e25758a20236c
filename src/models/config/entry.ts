// One model, as models.yaml describes it.
import * as z from 'zod';
import { SECRET_REFERENCE } from './secrets.ts';

const positive = z.int().positive('must be above 0');

function word<const Word extends string>(words: Word[]): z.ZodType<Word> {
  return z.string().toLowerCase().pipe(z.enum(words));
}

export const SecretReference = z
  .string()
  .regex(
    SECRET_REFERENCE,
    'must say where the key is (env:NAME, file:PATH, cmd:COMMAND or keychain:SERVICE/ACCOUNT), not be the key',
  );

export const HttpUrl = z.url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://' });

const Headers = z.record(
  z.string().regex(/^(?!(content-length|transfer-encoding)$)[\w!#$%&'*+.^`|~-]+$/i, 'is not a header that can be set'),
  z
    .union([z.string(), z.number().transform(String), z.boolean().transform(String)], 'must be text')
    .refine((value) => SECRET_REFERENCE.test(value) || /^[ -~]*$/.test(value), 'must be one line of ASCII'),
);

export const Entry = z.looseObject({
  // Any word: a file may list providers that we cannot use beside ones that we can.
  provider: z.string().toLowerCase(),
  model: z.string().min(1, 'is empty'),
  base_url: HttpUrl.optional(),
  api: word(['chat', 'responses']).optional(),
  secret: SecretReference.optional(),
  capabilities: z.array(z.string().toLowerCase()).optional(),
  max_tokens: positive.optional(),
  context_window: positive.optional(),
  thinking: z
    .preprocess((level) => (level === false ? 'off' : level), word(['off', 'low', 'medium', 'high']))
    .optional(),
  headers: Headers.optional(),
  vision: z
    .looseObject({
      max_edge: z.int().min(64, 'must be at least 64').optional(),
      max_images: positive.optional(),
      max_request_bytes: positive.optional(),
      tool_images: word(['native', 'relay', 'text']).optional(),
      redact: z.boolean().optional(),
      describer: z.string().optional(),
    })
    .optional(),
});

export type Entry = z.infer<typeof Entry>;
