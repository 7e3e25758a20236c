// One MCP server, as profile.yaml describes it.
import * as z from 'zod';
import { HttpUrl, SecretReference } from '../../models/config/entry.ts';

export const DEFAULT_TIMEOUT_SECS = 120;

/** People write `--port, 3000` and `DEBUG: true` without quotes. */
const word = z.union([z.string(), z.number(), z.boolean()], 'must be text').transform(String);

export const McpEntry = z
  .looseObject({
    name: z.string().regex(/^\w[\w.-]{0,63}$/, 'must be up to 64 letters, digits, _ and -'),
    command: z.string().optional(),
    args: z.array(word).optional(),
    /** Each value is a reference to a secret, or else stands for itself. */
    env: z.record(z.string(), word).optional(),
    url: HttpUrl.optional(),
    bearer: SecretReference.optional(),
    timeout_secs: z.number().positive('must be above 0').max(2_000_000, 'is too long').optional(),
  })
  .refine(({ command, url }) => command || url, 'needs a command or a url');

export type McpEntry = z.infer<typeof McpEntry>;
