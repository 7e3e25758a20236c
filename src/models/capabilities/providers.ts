// What we know of each provider before it has told us anything. Limits are data, not code.
import type { Size } from '../../image/geometry.ts';
import {
  ALL_WIRE_TYPES,
  ANY_SERVER_TYPES,
  type FitLimits,
  MAX_IMAGE_BYTES,
  MAX_TILES,
  type WireType,
} from '../../image/limits.ts';
import type { Entry } from '../config/entry.ts';
import { addressFromEnv } from '../config/env-address.ts';

const USUAL_ANSWER_TOKENS = 4096;

/** What a model can do and how much it takes. */
export interface Traits {
  sees: boolean;
  callsTools: boolean;
  /** A user's message may come straight after a tool's. */
  takesUserAfterTool: boolean;
  /** The system prompt may go apart from the user's words. */
  takesSystem: boolean;
  /** A tool's schema may use `$ref`, and `true` for any value. */
  takesSchemaRefs: boolean;
  /** A request may ask for the count of tokens with `stream_options`. */
  takesStreamOptions: boolean;
  /** A small model describes a missing picture from its name, whatever it is told. So it gets no names or notices. */
  isSmallModel: boolean;
  /** A long picture is shrunk until its tiles cover all of it, since the model cannot ask for the rest. */
  coverAll: boolean;
  /** OCR has read the text already, so a picture goes whole and in low detail. */
  lowDetail: boolean;
  /** Secrets are masked in all that it gets. */
  redacts: boolean;
  /** Where a tool's picture goes: in the result, in a user message after it, or nowhere. */
  toolImages: 'native' | 'relay' | 'text';
  types: readonly WireType[];
  maxEdge: number;
  maxImageBytes: number;
  maxImages: number;
  maxTools: number;
  maxRequestBytes: number;
  /** In tokens. */
  contextWindow: number;
  /** A picture costs a token for each square of this many pixels a side, up to `maxImageTokens`. */
  patchEdge: number;
  maxImageTokens: number;
  maxTokens?: number;
}

export type Api = 'anthropic' | 'responses' | 'chat' | 'gemini' | 'ollama';

interface Provider {
  api: Api;
  /** The server when the entry names none. */
  baseUrl?: string;
  /** The variable that usually holds the key. */
  keyVariable?: string;
  /** What the vendor's own server takes. Any other gets PNG and JPEG. */
  types?: readonly WireType[];
  traits?: Partial<Traits>;
}

/** What every server that we know of takes. Past 20 images, or 2000 px, some refuse a whole conversation. */
const SAFE: Traits = {
  sees: true,
  callsTools: true,
  takesUserAfterTool: true,
  takesSystem: true,
  takesSchemaRefs: true,
  takesStreamOptions: true,
  isSmallModel: false,
  coverAll: false,
  lowDetail: false,
  redacts: false,
  toolImages: 'relay',
  types: ANY_SERVER_TYPES,
  maxEdge: 2000,
  maxImageBytes: MAX_IMAGE_BYTES,
  maxImages: 20,
  maxTools: 512,
  maxRequestBytes: 20_000_000,
  contextWindow: 128_000,
  patchEdge: 32,
  maxImageTokens: 4784,
};

const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    api: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    types: ALL_WIRE_TYPES,
    traits: { contextWindow: 200_000, patchEdge: 28 },
  },
  openai: { api: 'chat', baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY', types: ALL_WIRE_TYPES },
  gemini: {
    api: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com',
    keyVariable: 'GEMINI_API_KEY',
    types: [...ANY_SERVER_TYPES, 'image/webp'],
  },
  // Ollama sets memory aside for all of the context that it is asked for.
  ollama: {
    api: 'ollama',
    baseUrl: 'http://127.0.0.1:11434',
    traits: { contextWindow: 32_768, takesSchemaRefs: false },
  },
  local: { api: 'chat' },
  embedded: {
    api: 'chat',
    baseUrl: 'http://engine/v1',
    traits: {
      callsTools: false,
      isSmallModel: true,
      coverAll: true,
      maxEdge: 1024,
      maxImages: 4,
      contextWindow: 8192,
      maxImageTokens: 350,
      maxTokens: 512,
    },
  },
};

/** The providers that have a server of their own, each with the variable that holds its key. */
export function providersWithServer(): { provider: string; keyVariable?: string }[] {
  return Object.entries(PROVIDERS).flatMap(([provider, { baseUrl, keyVariable }]) =>
    baseUrl && provider !== 'embedded' ? { provider, keyVariable } : [],
  );
}

/** Where a model is, and what is spoken there. */
export interface Address {
  api: Api;
  baseUrl: string;
  /** Whether this is the vendor's own server, and not one that imitates it. */
  official: boolean;
  keyVariable?: string;
  /** The environment variable that `baseUrl` comes from. */
  urlVariable?: string;
}

type Described = Partial<Entry> & { provider: string };

/** Throws `bad-config` when the provider's variable holds no address. */
export function addressOf({ provider, base_url, api }: Described): Address {
  const { api: usual = 'chat', baseUrl: own = '', keyVariable } = PROVIDERS[provider] ?? {};
  const fromEnv = base_url ? undefined : addressFromEnv(provider);
  const baseUrl = (base_url ?? fromEnv?.baseUrl ?? own).replace(/\/+$/, '');
  const official = Boolean(keyVariable) && new URL(baseUrl).origin === new URL(own).origin;
  const speaksOpenAi = usual === 'chat' && provider !== 'embedded';
  return {
    api: speaksOpenAi ? (api ?? (official ? 'responses' : 'chat')) : usual,
    // These adapters add the version themselves, and people copy it along with the address.
    baseUrl: usual === 'chat' ? baseUrl : baseUrl.replace(/\/v1(beta)?$/, ''),
    official,
    keyVariable,
    urlVariable: fromEnv?.variable,
  };
}

/** For people: the address without any password or query, and the variable that it comes from. */
export function addressText({ baseUrl, urlVariable }: Address): string {
  const { origin, pathname } = new URL(baseUrl);
  return `${origin}${pathname.replace(/\/$/, '')}${urlVariable ? `, from ${urlVariable}` : ''}`;
}

export function traitsOf(entry: Described): Traits {
  const { provider, model = '', capabilities, vision } = entry;
  const { api, official } = addressOf(entry);
  const usual = { ...SAFE, ...PROVIDERS[provider]?.traits };
  const has = (capability: string): boolean => capabilities?.includes(capability) ?? true;
  // An API without a place for a tool's picture drops it without a word, so `native` cannot be chosen there.
  const canBeNative = api === 'anthropic' || api === 'responses' || api === 'gemini';
  const toolImages = vision?.tool_images ?? (/(^|\/)(gemini-[12]|gemma)/.test(model) ? 'relay' : 'native');
  return {
    ...usual,
    sees: has('vision'),
    callsTools: usual.callsTools && has('tools'),
    toolImages: toolImages === 'native' && !canBeNative ? 'relay' : toolImages,
    types: (official && PROVIDERS[provider]?.types) || usual.types,
    redacts: vision?.redact ?? false,
    maxEdge: vision?.max_edge ?? usual.maxEdge,
    maxImages: vision?.max_images ?? usual.maxImages,
    maxRequestBytes: vision?.max_request_bytes ?? usual.maxRequestBytes,
    contextWindow: entry.context_window ?? usual.contextWindow,
    maxTokens: entry.max_tokens ?? usual.maxTokens,
  };
}

export function imageTokens({ patchEdge, maxImageTokens }: Traits, { width, height }: Size): number {
  return Math.min(maxImageTokens, Math.ceil(width / patchEdge) * Math.ceil(height / patchEdge));
}

/** What is kept free for the answer. */
export function answerTokens({ contextWindow, maxTokens = USUAL_ANSWER_TOKENS }: Traits): number {
  return Math.min(maxTokens, USUAL_ANSWER_TOKENS, contextWindow / 8);
}

/** What pictures may take of the context: the half that text may not, less the answer. */
export function imageRoom(traits: Traits): number {
  return traits.contextWindow / 2 - answerTokens(traits);
}

/** How many pages and frames a request has at most, taking each for an A4 page at full size. */
export function pagesInContext(traits: Traits): number {
  const page = imageTokens(traits, { width: traits.maxEdge * Math.SQRT1_2, height: traits.maxEdge });
  return Math.min(traits.maxImages, Math.max(1, Math.floor(imageRoom(traits) / page)));
}

export function fitLimitsOf(traits: Traits): FitLimits {
  const { types, maxEdge, maxImageBytes, maxImages, coverAll, lowDetail } = traits;
  return {
    types,
    maxEdge,
    maxBytes: maxImageBytes,
    maxTiles: Math.min(MAX_TILES, maxImages),
    maxFrames: pagesInContext(traits),
    coverAll,
    untiled: lowDetail,
  };
}

/** Why we cannot use this entry, with the key at fault; `undefined` when we can. */
export function whyUnusable({
  provider,
  base_url,
}: Entry): { key: string; problem: string; remedy: string } | undefined {
  if (!Object.hasOwn(PROVIDERS, provider)) {
    const problem = `"${provider}" is not one of ${Object.keys(PROVIDERS).join(', ')}`;
    return {
      key: 'provider',
      problem,
      remedy: 'For a server that speaks Chat Completions, use openai with a base URL.',
    };
  }
  if (provider === 'local' && !base_url) {
    const remedy = 'For llama-server, give http://127.0.0.1:8080/v1. For Ollama, use the provider ollama.';
    return { key: 'base_url', problem: 'a local model needs the address of its server', remedy };
  }
  return undefined;
}
