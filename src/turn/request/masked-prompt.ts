// The last step of a prompt for a model that gets no secrets. Whatever its text came from, it passes here.
import { isObject } from '../../base/json-schema.ts';
import type { Masker } from '../../media/masker.ts';
import type { PromptMessage } from '../../models/adapter.ts';
import type { AssistantMessage, Message } from '../../models/conversation.ts';

/** The model's replies in `current` stay as it wrote them. Earlier ones may be another model's, which saw more. */
export function maskedMessages(messages: PromptMessage[], current: Message[], masker: Masker): PromptMessage[] {
  return messages.map((message) => {
    if (message.role === 'assistant') return current.includes(message) ? message : maskedReply(message, masker);
    const parts = message.parts.map((part) =>
      part.type === 'text' ? { ...part, text: masker.text(part.text) } : part,
    );
    return { ...message, parts };
  });
}

function maskedReply(message: AssistantMessage, masker: Masker): AssistantMessage {
  const masked = (value: unknown): unknown => {
    if (typeof value === 'string') return masker.text(value);
    if (Array.isArray(value)) return value.map(masked);
    return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key, masked(it)])) : value;
  };
  const parts = message.parts.map((part) => {
    if (part.type === 'text') return { ...part, text: masker.text(part.text) };
    return part.type === 'tool-call' ? { ...part, args: masked(part.args) } : part;
  });
  return { ...message, parts };
}
