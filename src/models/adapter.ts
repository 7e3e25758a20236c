// The seam between mur and a model's API. An adapter builds a request and reads a stream; it has no image rules.
import type { FittedImage } from '../vision/fit.ts';
import type { AssistantMessage, Message, TextPart } from './conversation.ts';

export type JsonSchema = Record<string, unknown>;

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
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
}

export type StopReason = 'end' | 'length' | 'repetition' | 'refusal';

export interface Reply extends AssistantMessage {
  stop: StopReason;
  usage: Usage;
}

export interface Target {
  model: string;
  /** Whether this is the vendor's own server, and not one that imitates it. */
  official: boolean;
}

export interface Adapter {
  /** Goes after the base URL. */
  path: string;
  headers(secret: string | undefined): Record<string, string>;
  body(prompt: Prompt, target: Target): unknown;
  /** Reads the data of server-sent events. Gives `undefined` when they end before the reply does. */
  read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined>;
}

/** A server's "no", in an error response or in the middle of a stream. */
export class Refusal extends Error {
  readonly status: number;
  /** How long the server asked us to wait. */
  readonly waitMs?: number;
  /** The server's own word on whether another try can help. */
  readonly retry?: boolean;

  constructor(status: number, message: string, advice: { waitMs?: number; retry?: boolean } = {}) {
    super(message);
    this.status = status;
    this.waitMs = advice.waitMs;
    this.retry = advice.retry;
  }
}

export function imagesOf({ messages }: Prompt): FittedImage[] {
  return messages.flatMap((message) =>
    message.role === 'assistant' ? [] : message.parts.filter((part) => part.type === 'image'),
  );
}
