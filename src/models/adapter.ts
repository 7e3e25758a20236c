// The seam between mur and a model's API. An adapter builds a request and reads a stream; it has no image rules.

import type { JsonSchema } from '../base/json-schema.ts';
import type { FittedImage } from '../media/fit.ts';
import { SHOW_IMAGE } from '../media/output.ts';
import type { AssistantMessage, Message, TextPart } from './conversation.ts';

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export type PromptPart = TextPart | FittedImage;
export type PromptMessage = Message<PromptPart>;

/** Exactly what a model gets. Every picture is already fitted, and already where this API takes it. */
export interface Prompt {
  system: string;
  messages: PromptMessage[];
  tools: ToolSpec[];
  /** To be enforced by the API's own structured output. */
  schema?: JsonSchema;
  maxTokens?: number;
  /** Asks the server to spend less on the pictures than usual, or more. */
  detail?: 'low' | 'high';
  /** Has the built-in model's engine answer this briefly, and say how likely the answer is to be right. */
  question?: string;
}

/** Whether it has tools that its answer may need. `show_image` alone is an extra, and seldom called. */
export function needsTools({ tools }: Prompt): boolean {
  return tools.some(({ name }) => name !== SHOW_IMAGE);
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
}

export const NO_USAGE: Usage = { input_tokens: 0, output_tokens: 0 };

/** `incomplete`: the server ended it early, for a reason that we do not know. */
export type StopReason = 'end' | 'length' | 'repetition' | 'refusal' | 'incomplete';

export interface Reply extends AssistantMessage {
  stop: StopReason;
  usage: Usage;
  /** From the built-in model's engine: from 0 to 1, by the JSON Pointer of each value. A text has the empty one. */
  confidence?: Record<string, number>;
}

export type ThinkingLevel = 'off' | 'low' | 'medium' | 'high';

/** Models of one API take different forms of a level, so an adapter lists them, and the next is tried on a refusal. */
export interface Thinking {
  level: ThinkingLevel;
  /** How many forms the server has refused. Past the last, nothing is asked for. */
  refused: number;
}

export interface Target {
  model: string;
  /** Whether this is the vendor's own server, and not one that imitates it. */
  official: boolean;
  contextWindow: number;
  takesStreamOptions: boolean;
  thinking?: Thinking;
}

export interface Adapter {
  /** Goes after the base URL. */
  path(model: string): string;
  headers(secret: string | undefined): Record<string, string>;
  body(prompt: Prompt, target: Target): unknown;
  /** How the answer streams: as server-sent events, or as lines of JSON. */
  framing: 'events' | 'lines';
  /** Gives `undefined` when the events end before the reply does. */
  read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined>;
  /** What an error's body says beyond its status and its words. */
  advice?(body: unknown): Advice;
  /** The API signs reasoning together with all that came before it, and refuses it after any other history. */
  bindsReasoning?: boolean;
}

export interface Advice {
  /** The status that other APIs give for this fault. */
  status?: number;
  /** How long the server asked us to wait. */
  waitMs?: number;
  /** The server's own word on whether another try can help. */
  retry?: boolean;
}

/** A server's "no", in an error response or in the middle of a stream. */
export class Refusal extends Error {
  readonly status: number;
  readonly waitMs?: number;
  readonly retry?: boolean;

  constructor(status: number, message: string, advice: Advice = {}) {
    super(message);
    this.status = advice.status ?? status;
    this.waitMs = advice.waitMs;
    this.retry = advice.retry;
  }
}

/** For an event that cannot be read. Skipping it could drop a word from the answer. */
export function garbled(api: string): Refusal {
  return new Refusal(502, `It sent an event that is not of ${api}.`, { retry: false });
}

export function imagesIn(parts: PromptPart[]): FittedImage[] {
  return parts.filter((part) => part.type === 'image');
}

export function dataUrl({ mimeType, base64 }: FittedImage): string {
  return `data:${mimeType};base64,${base64}`;
}

export function bearer(secret: string | undefined): Record<string, string> {
  return secret ? { authorization: `Bearer ${secret}` } : {};
}
