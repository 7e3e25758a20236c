// What a server's refusal teaches about its model. No API states these in a field, so they are read from its words.
import type { Refusal } from './adapter.ts';
import type { Traits } from './providers.ts';

const CANNOT_SEE = new RegExp(
  [
    'image_url is only supported by certain models',
    'image input is not supported',
    'no endpoints found that support image input',
    'not a multimodal model',
    "(does not|doesn't) support (image input|images|vision|multimodal)",
    'unknown variant `image_url`',
    'at most 0 image',
  ].join('|'),
  'i',
);
const NO_TOOLS =
  /(does not|doesn't) support (tool|function)|tools param requires --jinja|no endpoints found that support tool|enable-auto-tool-choice/i;
const OVERFLOW = /exceeds .*context (size|window)|maximum context length|prompt is too long/i;
const ABOUT_SCHEMA = /response_format|json_schema|output_config|structured output|\bschema\b|grammar/i;

const NAMED_LIMITS: [RegExp, (limit: number) => Partial<Traits>][] = [
  [/dimensions exceed max allowed size[^:]*: (\d+) pixels/i, (maxEdge) => ({ maxEdge })],
  // This one counts base64 characters.
  [/image exceeds .* maximum: \d+ bytes > (\d+) bytes/i, (limit) => ({ maxImageBytes: Math.floor(limit / 4) * 3 })],
  [/at most (\d+) image/i, (maxImages) => ({ maxImages })],
  [/too many images.*maximum (?:is|of) (\d+)/i, (maxImages) => ({ maxImages })],
  [/only supports (one) image/i, () => ({ maxImages: 1 })],
  [/maximum context length is (\d+)/i, (contextWindow) => ({ contextWindow })],
  [/prompt is too long: \d+ tokens > (\d+)/i, (contextWindow) => ({ contextWindow })],
  [/available context size \((\d+)/i, (contextWindow) => ({ contextWindow })],
];

/** `undefined` when the refusal says nothing lasting about the model. */
export function lessonIn({ status, message }: Refusal): Partial<Traits> | undefined {
  if (CANNOT_SEE.test(message)) return { sees: false };
  if (NO_TOOLS.test(message)) return { callsTools: false };
  for (const [words, lesson] of NAMED_LIMITS) {
    const limit = words.exec(message)?.[1];
    if (limit) return lesson(Number(limit));
  }
  return [400, 422].includes(status) && ABOUT_SCHEMA.test(message) ? { takesSchema: false } : undefined;
}

export function isOverflow({ message }: Refusal): boolean {
  return OVERFLOW.test(message);
}

/** The traits after a lesson; the same object when it teaches nothing new. Limits only ever tighten. */
export function tightened(traits: Traits, lesson: Partial<Traits>): Traits {
  const news = Object.entries(lesson).filter(([name, value]) => Number(value) < Number(traits[name as keyof Traits]));
  return news.length ? { ...traits, ...Object.fromEntries(news) } : traits;
}
