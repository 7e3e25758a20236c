// The extra headers of a model's entry, such as a gateway or a workspace needs.
import { resolveSecret, SECRET_REFERENCE } from './secrets.ts';

const HOLDS_KEY = /authorization|key|token|secret/;

export interface ExtraHeaders {
  /** By their names in lower case, so that they replace an adapter's own. */
  values: Record<string, string>;
  /** What an error must never show. */
  secrets: string[];
}

export async function resolveHeaders(written: Record<string, string>, owner: string): Promise<ExtraHeaders> {
  const headers: ExtraHeaders = { values: {}, secrets: [] };
  for (const [spelling, given] of Object.entries(written)) {
    const name = spelling.toLowerCase();
    const isReference = SECRET_REFERENCE.test(given);
    const value = isReference ? await resolveSecret(given, owner, `its header ${spelling} in models.yaml`) : given;
    headers.values[name] = value;
    if (isReference || HOLDS_KEY.test(name)) headers.secrets.push(value.replace(/^(Bearer|Basic) /i, ''));
  }
  return headers;
}
