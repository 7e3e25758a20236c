// Hands a model's earlier messages back in a form that its server takes, whoever wrote them and whatever gave way since.
import { createHash, type Hash } from 'node:crypto';
import type { Prompt, PromptMessage, Reply } from './adapter.ts';
import { reasoningOf } from './conversation.ts';

export interface Author {
  /** Tells this server's model from any other. */
  name: string;
  bindsReasoning?: boolean;
}

/** The prompt without the reasoning and the call ids that this model's server would refuse. */
export function replayedFor(prompt: Prompt, author: Author): Prompt {
  const replayed = { ...prompt, messages: withoutForeignMarks(prompt.messages, digest(author.name)) };
  return author.bindsReasoning ? withoutStaleReasoning(replayed) : replayed;
}

/** The reply, with what `replayedFor` needs to know of it later. `prompt` is as `replayedFor` gave it. */
export function signed(reply: Reply, prompt: Prompt, author: Author): Reply {
  const bound = author.bindsReasoning && hasReasoning(reply);
  const boundTo = bound ? prompt.messages.reduce(addMessage, hashOfPreamble(prompt)).digest('base64url') : undefined;
  const parts = reply.parts.map((part) => (part.type === 'reasoning' ? { ...part, boundTo } : part));
  return { ...reply, parts, author: digest(author.name) };
}

/** Another model's calls get ids that every server takes: nine letters and digits, and no two alike. */
function withoutForeignMarks(messages: PromptMessage[], author: string): PromptMessage[] {
  const newIds = new Map<string, string>();
  let renamed = 0;
  return messages.map((message) => {
    if (message.role === 'user') return message;
    if (message.role === 'tool') {
      return newIds.size ? { ...message, callId: newIds.get(message.callId) ?? '' } : message;
    }
    newIds.clear();
    if (message.author === author) return message;
    const parts = message.parts.flatMap((part): typeof message.parts => {
      if (part.type !== 'tool-call') return part.type === 'text' ? [part] : [];
      const id = `call${String(++renamed).padStart(5, '0')}`;
      newIds.set(part.id, id);
      return [{ ...part, id }];
    });
    return { role: 'assistant', parts };
  });
}

function withoutStaleReasoning(prompt: Prompt): Prompt {
  if (!prompt.messages.some(hasReasoning)) return prompt;
  const history = hashOfPreamble(prompt);
  const messages = prompt.messages.map((message) => {
    const boundTo = history.copy().digest('base64url');
    addMessage(history, message);
    if (message.role !== 'assistant') return message;
    return { ...message, parts: message.parts.filter((part) => part.type !== 'reasoning' || part.boundTo === boundTo) };
  });
  return { ...prompt, messages };
}

function hasReasoning(message: PromptMessage): boolean {
  return message.role === 'assistant' && reasoningOf(message).length > 0;
}

function hashOfPreamble({ system, tools }: Prompt): Hash {
  return createHash('sha256').update(JSON.stringify([system, tools]));
}

function addMessage(history: Hash, { role, parts }: PromptMessage): Hash {
  const content = parts.flatMap((part): unknown =>
    part.type === 'reasoning' ? [] : part.type === 'image' ? part.sha256 : part,
  );
  return history.update(JSON.stringify([role, content]));
}

function digest(name: string): string {
  return createHash('sha256').update(name).digest('base64url').slice(0, 12);
}
