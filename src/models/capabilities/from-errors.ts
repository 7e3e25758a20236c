// What a server's refusal teaches about its model. No API states these in a field, so they are read from its words.
import type { Refusal } from '../adapter.ts';
import type { Traits } from './providers.ts';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const CANNOT_SEE = anyOf(
  'image_url is only supported by certain models',
  'image input (modality )?is not (supported|enabled)',
  'no endpoints found that support image input',
  'not a multimodal model',
  "(does not|doesn't) support (image|vision|multimodal)",
  'missing data required for image input',
  'unknown variant `image_url`',
  'at most 0 image',
);
const NO_TOOLS = anyOf(
  "(does not|doesn't) support (tool|function)",
  'function calling is not enabled',
  'tools param requires --jinja',
  'no endpoints found that support tool',
  'enable-auto-tool-choice',
);
const OVERFLOW = anyOf(
  'exceeds .*context (size|window|length|limit)',
  'context size has been exceeded',
  'context window exceeds limit',
  'exceeded model token limit',
  'reduce the length of the messages',
  'maximum context length',
  'prompt is too long',
  'input token count .*exceeds',
  'context length of only',
  'exceed context limit',
  '(longer|greater) than the (context|maximum model) length',
  'n_keep.*>= n_ctx',
);
const ABOUT_SCHEMA =
  /response_format|json_schema|output_config|structured output|response mime type|json mode|\bschemas?\b|grammar/i;
const ABOUT_THINKING_LEVEL = anyOf(
  'thinking[._ ]?(type|level|budget|config|mode)|between_tools|adaptive|budget_tokens|think value',
  'effort|chat_template_kwargs',
  '(not|n.t) support (thinking|reasoning)|(thinking|reasoning) is (not supported|mandatory)',
  "'(none|minimal|low|medium|high)' is not supported|invalid (think|reasoning) value",
);
const ABOUT_REASONING = /signature|encrypted.content|thinking|reasoning(_content|_details|' item)|\brs_/i;

/** The first that matches counts. The number that it captures, if any, is the limit. */
const PATTERNS: [RegExp, (limit: number) => Partial<Traits>][] = [
  [CANNOT_SEE, () => ({ sees: false })],
  [NO_TOOLS, () => ({ callsTools: false })],
  [/multimodal function responses are not supported/i, () => ({ toolImages: 'relay' })],
  [/unexpected role 'user' after role 'tool'/i, () => ({ takesUserAfterTool: false })],
  [/developer instruction is not enabled/i, () => ({ takesSystem: false })],
  [/extra_forbidden\W+loc\W+body\W+stream_options/, () => ({ takesStreamOptions: false })],
  [/dimensions exceed max allowed size[^:]*: (\d+) pixels/i, (maxEdge) => ({ maxEdge })],
  // This one counts base64 characters.
  [/image exceeds .* maximum: \d+ bytes > (\d+) bytes/i, (limit) => ({ maxImageBytes: Math.floor(limit / 4) * 3 })],
  [/payload size exceeds the limit: (\d+) bytes/i, (maxRequestBytes) => ({ maxRequestBytes })],
  [/at most (\d+) image/i, (maxImages) => ({ maxImages })],
  [/too many images.*(?:maximum (?:is|of)|at most|up to) (\d+)/i, (maxImages) => ({ maxImages })],
  [/number of images exceeds the maximum allowed of (\d+)/i, (maxImages) => ({ maxImages })],
  [/too much media.* > (\d+)/i, (maxImages) => ({ maxImages })],
  [/'tools': array too long.*maximum length (\d+)/i, (maxTools) => ({ maxTools })],
  [/only supports one image/i, () => ({ maxImages: 1 })],
  [/(?:maximum context length is|context length of only|available context size \() ?(\d+)/i, contextOf],
  [/prompt is too long: \d+ tokens > (\d+)/i, contextOf],
  [/maximum number of tokens allowed \(?(\d+)/i, contextOf],
  [/(\d+) maximum context length/i, contextOf],
  [/exceed context limit: \d+ \+ \d+ > (\d+)/i, contextOf],
  // vLLM says the same of an "encoder prompt", where the number is the size of a cache.
  [/decoder prompt .* maximum model length of (\d+)/i, contextOf],
  [/n_keep.*>= n_ctx\W+(\d+)/i, contextOf],
];

function contextOf(contextWindow: number): Partial<Traits> {
  return { contextWindow };
}

/** `undefined` when the refusal says nothing lasting about the model. */
export function traitsFromError({ message }: Refusal): Partial<Traits> | undefined {
  for (const [words, traitsOf] of PATTERNS) {
    const match = words.exec(message);
    if (match) return traitsOf(Number(match[1]));
  }
  return undefined;
}

export function refusesSchema({ status, message }: Refusal): boolean {
  return [400, 422].includes(status) && ABOUT_SCHEMA.test(message);
}

export function isOverflow({ message }: Refusal): boolean {
  return OVERFLOW.test(message);
}

/** The server does not take this form of the entry's `thinking`. */
export function refusesThinking({ status, message }: Refusal): boolean {
  return [400, 422].includes(status) && ABOUT_THINKING_LEVEL.test(message);
}

/** llama.cpp says this too when requests side by side fill the context that they share. */
export function mayBeSharedOverflow({ message }: Refusal): boolean {
  return /context size has been exceeded/i.test(message);
}

/** As when the key has changed since the reasoning was signed. */
export function refusesReasoning({ status, message }: Refusal): boolean {
  return [400, 404, 422].includes(status) && ABOUT_REASONING.test(message);
}

/** The tighter of each trait. Gives the same object when nothing is tighter. */
export function tightened(traits: Traits, limits: Partial<Traits>): Traits {
  const news = Object.entries(limits).filter(([name, value]) => rank(value) < rank(traits[name as keyof Traits]));
  return news.length ? { ...traits, ...Object.fromEntries(news) } : traits;
}

/** Lower is tighter. An `undefined` finding gives NaN, and so changes nothing. */
function rank(value: unknown): number {
  return typeof value === 'string' ? ['text', 'relay', 'native'].indexOf(value) : Number(value);
}
