// Chat Completions has no place for reasoning, so each compatible server made its own. Several refuse a tool's
// result unless the reasoning before the call comes back, and none takes another's field.
import * as z from 'zod';

const text = z.string().nullish();
const Detail = z.looseObject({ type: z.string(), index: z.int().nullish(), text, summary: text });

export const ThoughtsDelta = z.object({
  /** llama.cpp, DeepSeek and Kimi. */
  reasoning_content: text,
  /** vLLM and Ollama. */
  reasoning: text,
  /** OpenRouter, with the signatures of the provider behind it. */
  reasoning_details: z.array(Detail).nullish(),
});

export type Thoughts = z.infer<typeof ThoughtsDelta> & {
  /** For each call, the `extra_content` in which Gemini signs it. */
  extras?: unknown[];
};

export function addThoughts(thoughts: Thoughts, delta: Thoughts): void {
  for (const field of ['reasoning_content', 'reasoning'] as const) {
    if (delta[field]) thoughts[field] = (thoughts[field] ?? '') + delta[field];
  }
  for (const piece of delta.reasoning_details ?? []) {
    thoughts.reasoning_details ??= [];
    const last = thoughts.reasoning_details.at(-1);
    const field = piece.type === 'reasoning.text' ? 'text' : piece.type === 'reasoning.summary' && 'summary';
    if (!field || last?.type !== piece.type || last.index !== piece.index) thoughts.reasoning_details.push(piece);
    else {
      const given = Object.fromEntries(Object.entries(piece).filter(([, value]) => value));
      Object.assign(last, given, { [field]: (last[field] ?? '') + (piece[field] ?? '') });
    }
  }
}
