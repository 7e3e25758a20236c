// What we know of each provider before it has told us anything. Limits are data, not code.
import {
  ALL_WIRE_TYPES,
  ANY_SERVER_TYPES,
  type FitLimits,
  MAX_IMAGE_BYTES,
  MAX_TILES,
  type WireType,
} from '../vision/limits.ts';
import type { Entry } from './entry.ts';

/** What a model can do and how much it takes. */
export interface Traits {
  sees: boolean;
  callsTools: boolean;
  /** Its API has structured output. */
  takesSchema: boolean;
  /** It describes a missing picture from its name, whatever it is told. So it gets no names and no notices. */
  guesses: boolean;
  /** Where a tool's picture goes: in the result, in a user message after it, or nowhere. */
  toolImages: 'native' | 'relay' | 'text';
  types: readonly WireType[];
  maxEdge: number;
  maxImageBytes: number;
  maxImages: number;
  maxRequestBytes: number;
  /** In tokens, like `imageTokens`, which is a typical picture's cost. */
  contextWindow: number;
  imageTokens: number;
  maxTokens?: number;
}

export interface Provider {
  api: 'anthropic' | 'chat';
  /** The vendor's own server, and the variable that usually holds its key. */
  official?: { baseUrl: string; keyVariable: string };
  traits: Partial<Traits>;
}

/** What every server that we know of takes. Past 20 images, or 2000 px, some refuse a whole conversation. */
const SAFE: Traits = {
  sees: true,
  callsTools: true,
  takesSchema: true,
  guesses: false,
  toolImages: 'relay',
  types: ANY_SERVER_TYPES,
  maxEdge: 2000,
  maxImageBytes: MAX_IMAGE_BYTES,
  maxImages: 20,
  maxRequestBytes: 20_000_000,
  contextWindow: 128_000,
  imageTokens: 1600,
};

export const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    api: 'anthropic',
    official: { baseUrl: 'https://api.anthropic.com', keyVariable: 'ANTHROPIC_API_KEY' },
    traits: { toolImages: 'native', types: ALL_WIRE_TYPES, contextWindow: 200_000 },
  },
  openai: {
    api: 'chat',
    official: { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' },
    traits: {},
  },
  local: { api: 'chat', traits: {} },
  embedded: {
    api: 'chat',
    traits: {
      callsTools: false,
      guesses: true,
      maxEdge: 1024,
      maxImages: 4,
      contextWindow: 8192,
      imageTokens: 350,
      maxTokens: 512,
    },
  },
};

export function traitsOf(entry: Partial<Entry> & { provider: string }): Traits {
  const { provider, capabilities, vision } = entry;
  const usual = { ...SAFE, ...PROVIDERS[provider]?.traits };
  const has = (capability: string): boolean => capabilities?.includes(capability) ?? true;
  return {
    ...usual,
    sees: has('vision'),
    callsTools: usual.callsTools && has('tools'),
    // `native` cannot be chosen: an API that lacks it drops such a picture without a word.
    toolImages: !vision?.tool_images || vision.tool_images === 'native' ? usual.toolImages : vision.tool_images,
    types: provider === 'openai' && !entry.base_url ? ALL_WIRE_TYPES : usual.types,
    maxEdge: vision?.max_edge ?? usual.maxEdge,
    maxImages: vision?.max_images ?? usual.maxImages,
    maxRequestBytes: vision?.max_request_bytes ?? usual.maxRequestBytes,
    contextWindow: entry.context_window ?? usual.contextWindow,
    maxTokens: entry.max_tokens ?? usual.maxTokens,
  };
}

export function fitLimitsOf({ types, maxEdge, maxImageBytes, maxImages, guesses }: Traits): FitLimits {
  return { types, maxEdge, maxBytes: maxImageBytes, maxTiles: Math.min(MAX_TILES, maxImages), coverAll: guesses };
}

/** Why we cannot use this entry, with the key at fault; `undefined` when we can. */
export function whyUnusable(entry: Entry): { key: string; problem: string; remedy: string } | undefined {
  const { provider, api, base_url } = entry;
  if (!Object.hasOwn(PROVIDERS, provider)) {
    const problem = `"${provider}" is not one of ${Object.keys(PROVIDERS).join(', ')}`;
    if (provider === 'ollama')
      return { key: 'provider', problem, remedy: `For Ollama, use provider local with ${OLLAMA_URL}.` };
    return {
      key: 'provider',
      problem,
      remedy: 'For a server that speaks Chat Completions, use openai with a base URL.',
    };
  }
  if (api === 'responses') return { key: 'api', problem: 'the Responses API is not supported', remedy: 'Use chat.' };
  if (provider === 'local' && !base_url) {
    return {
      key: 'base_url',
      problem: 'a local model needs the address of its server',
      remedy: `For Ollama, give ${OLLAMA_URL}.`,
    };
  }
  return undefined;
}

const OLLAMA_URL = 'the base URL http://127.0.0.1:11434/v1';
