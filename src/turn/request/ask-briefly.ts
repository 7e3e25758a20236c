import { type Prompt, type PromptPart, Refusal, type Reply } from '../../models/adapter.ts';
import type { Turn } from '../state.ts';

/** A question to the built-in model, apart from the conversation. The reply has a confidence. The caller masks `parts`. */
export function askBriefly(
  parts: PromptPart[],
  question: string,
  { model, signal }: Turn,
  limits: Pick<Prompt, 'maxTokens' | 'detail'>,
): Promise<Reply> {
  const prompt: Prompt = { system: '', messages: [{ role: 'user', parts }], tools: [], question, ...limits };
  return model.ask(prompt, { signal }).catch((error: unknown) => {
    throw error instanceof Refusal ? model.explain(error) : error;
  });
}
