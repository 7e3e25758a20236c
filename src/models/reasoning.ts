// A provider signs a model's reasoning together with all that came before it. Handing it back is required
// while that history stands, and refused once an old picture or turn has given way.
import { createHash, type Hash } from 'node:crypto';
import type { Prompt, PromptMessage, Reply } from './adapter.ts';

/** The prompt without the reasoning that no longer follows from it. */
export function withValidReasoning(prompt: Prompt, model: string): Prompt {
  if (!prompt.messages.some(hasReasoning)) return prompt;
  const history = start(prompt, model);
  const messages = prompt.messages.map((message) => {
    const boundTo = history.copy().digest('base64url');
    add(history, message);
    if (message.role !== 'assistant') return message;
    return { ...message, parts: message.parts.filter((part) => part.type !== 'reasoning' || part.boundTo === boundTo) };
  });
  return { ...prompt, messages };
}

/** The reply, with its reasoning bound to the prompt that it answers. */
export function withBoundReasoning(reply: Reply, prompt: Prompt, model: string): Reply {
  if (!hasReasoning(reply)) return reply;
  const boundTo = prompt.messages.reduce(add, start(prompt, model)).digest('base64url');
  return { ...reply, parts: reply.parts.map((part) => (part.type === 'reasoning' ? { ...part, boundTo } : part)) };
}

function hasReasoning({ parts }: PromptMessage): boolean {
  return parts.some((part) => part.type === 'reasoning');
}

function start({ system, tools }: Prompt, model: string): Hash {
  return createHash('sha256').update(JSON.stringify([model, system, tools]));
}

function add(history: Hash, { role, parts }: PromptMessage): Hash {
  const content = parts.flatMap((part): unknown =>
    part.type === 'reasoning' ? [] : part.type === 'image' ? part.sha256 : part,
  );
  return history.update(JSON.stringify([role, content]));
}
