// A model that setup has found. The page bundles this, so it imports only types.
import type { Runner } from '../../models/discovery/catalog.ts';

export interface Candidate {
  provider: string;
  model: string;
  /** As models.yaml takes it. Absent for a vendor's own server, and where a variable holds it with a password. */
  baseUrl?: string;
  /** The model is known to run on this machine. An unknown server here may be a gateway, so it does not count. */
  local: boolean;
  /** Absent where the server does not say, like `tools`. */
  vision?: boolean;
  tools?: boolean;
  /** The program that serves it, where we can tell. */
  runner?: Runner;
  /** The server's host and port, unless it is the vendor's own. */
  host?: string;
  isOnLoopback?: boolean;
  /** The server only passes its calls on to a cloud. */
  isRelayed?: boolean;
  /** The variable whose key it is asked with. */
  keyVariable?: string;
}

const VENDORS: Record<string, string> = { anthropic: 'Anthropic', openai: 'OpenAI', gemini: 'Google' };

export function nameOf({ provider, model }: Pick<Candidate, 'provider' | 'model'>): string {
  return provider === 'embedded' ? 'builtin' : model;
}

export function vendorOf(provider: string): string {
  return VENDORS[provider] ?? provider;
}
