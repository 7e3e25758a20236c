import type Anthropic from '@anthropic-ai/sdk';
import { closedSchema } from '../../../base/json-schema.ts';
import type { Prompt, PromptMessage, PromptPart, Target } from '../../adapter.ts';
import { type AssistantMessage, argumentsOf } from '../../conversation.ts';

const DEFAULT_MAX_TOKENS = 8192;
const CACHE = { type: 'ephemeral' } as const;

interface Merged {
  role: 'user' | 'assistant';
  content: Anthropic.ContentBlockParam[];
}

export function body(prompt: Prompt, { model }: Target): Anthropic.MessageCreateParamsStreaming {
  const { system, tools, schema } = prompt;
  // Writing to the cache costs extra, so only where a next request is likely: in an agent's turn.
  const cache_control = tools.length ? CACHE : undefined;
  const messages = messagesOf(prompt.messages);
  // The last mark writes the cache. The one before finds what the last request wrote, however many blocks came since.
  for (const { content } of messages.filter(({ role }) => role === 'user').slice(-2)) {
    Object.assign(content.at(-1) ?? {}, { cache_control });
  }
  return {
    model,
    stream: true,
    max_tokens: prompt.maxTokens ?? DEFAULT_MAX_TOKENS,
    system: system ? [{ type: 'text', text: system, cache_control }] : undefined,
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          name,
          description,
          input_schema: { ...parameters, type: 'object' },
        }))
      : undefined,
    output_config: schema && { format: { type: 'json_schema', schema: closedSchema(schema) } },
    messages,
  };
}

/** Tool results, and what the user says after them, are one user message here. */
function messagesOf(messages: PromptMessage[]): Merged[] {
  const merged: Merged[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    if (merged.at(-1)?.role !== role) merged.push({ role, content: [] });
    merged.at(-1)?.content.push(...blocksOf(message));
  }
  return merged;
}

function blocksOf(message: PromptMessage): Anthropic.ContentBlockParam[] {
  if (message.role === 'assistant') return message.parts.filter(isSaid).map(assistantBlock);
  const content = message.parts.filter(isSaid).map(contentBlock);
  if (message.role === 'user') return content;
  return [{ type: 'tool_result', tool_use_id: message.callId, is_error: message.isError || undefined, content }];
}

/** The API refuses a blank text. */
function isSaid(part: { type: string; text?: string }): boolean {
  return part.type !== 'text' || Boolean(part.text?.trim());
}

function contentBlock(part: PromptPart): Anthropic.TextBlockParam | Anthropic.ImageBlockParam {
  if (part.type === 'text') return { type: 'text', text: part.text };
  return { type: 'image', source: { type: 'base64', media_type: part.mimeType, data: part.base64 } };
}

function assistantBlock(part: AssistantMessage['parts'][number]): Anthropic.ContentBlockParam {
  if (part.type === 'text') return contentBlock(part);
  if (part.type === 'reasoning') return part.block as unknown as Anthropic.ThinkingBlockParam;
  return { type: 'tool_use', id: part.id, name: part.name, input: argumentsOf(part) };
}
