import type Anthropic from '@anthropic-ai/sdk';
import type { Prompt, PromptMessage, PromptPart, Target } from '../adapter.ts';
import type { AssistantMessage } from '../conversation.ts';
import { closedSchema } from '../schema.ts';

const DEFAULT_MAX_TOKENS = 8192;

export function body(prompt: Prompt, { model, official }: Target): Anthropic.MessageCreateParamsStreaming {
  const { system, tools, schema } = prompt;
  return {
    model,
    stream: true,
    max_tokens: prompt.maxTokens ?? DEFAULT_MAX_TOKENS,
    system: system || undefined,
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          name,
          description,
          input_schema: { ...parameters, type: 'object' },
        }))
      : undefined,
    output_config: schema && { format: { type: 'json_schema', schema: closedSchema(schema) } },
    // Writing to the cache costs extra, so only where a next request is likely: in an agent's turn.
    cache_control: official && tools.length ? { type: 'ephemeral' } : undefined,
    messages: messagesOf(prompt.messages),
  };
}

/** Tool results, and what the user says after them, are one user message here. */
function messagesOf(messages: PromptMessage[]): Anthropic.MessageParam[] {
  const merged: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    if (merged.at(-1)?.role !== role) merged.push({ role, content: [] });
    merged.at(-1)?.content.push(...blocksOf(message));
  }
  return merged;
}

function blocksOf(message: PromptMessage): Anthropic.ContentBlockParam[] {
  if (message.role === 'assistant') return message.parts.flatMap(assistantBlock);
  const content = message.parts.flatMap(contentBlock);
  if (message.role === 'user') return content;
  return [
    { type: 'tool_result', tool_use_id: callId(message.callId), is_error: message.isError || undefined, content },
  ];
}

function contentBlock(part: PromptPart): (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] {
  if (part.type === 'image')
    return [{ type: 'image', source: { type: 'base64', media_type: part.mimeType, data: part.base64 } }];
  return part.text.trim() ? [{ type: 'text', text: part.text }] : [];
}

function assistantBlock(part: AssistantMessage['parts'][number]): Anthropic.ContentBlockParam[] {
  if (part.type === 'text') return contentBlock(part);
  if (part.type === 'reasoning') return [part.block as unknown as Anthropic.ThinkingBlockParam];
  const input = typeof part.args === 'object' && !Array.isArray(part.args) ? part.args : undefined;
  return [{ type: 'tool_use', id: callId(part.id), name: part.name, input: input ?? {} }];
}

/** A call made earlier by another provider's model may have an id with characters that this API refuses. */
function callId(id: string): string {
  return id.replace(/[^\w-]/g, '_');
}
