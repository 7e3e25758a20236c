import type Anthropic from '@anthropic-ai/sdk';
import type { Prompt, PromptMessage, PromptPart, Target, Thinking } from '../../adapter.ts';
import { needsTools } from '../../adapter.ts';
import { type AssistantMessage, argumentsOf } from '../../conversation.ts';
import { outputFormatOf } from './schema.ts';

const DEFAULT_MAX_TOKENS = 8192;
/** Thinking counts against the same limit as the answer. */
const THINKING_MAX_TOKENS = 32_000;
const BUDGETS = { low: 2048, medium: 8192, high: 16_000 };
const MIN_BUDGET = 1024;
const CACHE = { type: 'ephemeral' } as const;

interface Merged {
  role: 'user' | 'assistant';
  content: Anthropic.ContentBlockParam[];
}

export function body(prompt: Prompt, { model, thinking }: Target): Anthropic.MessageCreateParamsStreaming {
  const { system, tools, schema } = prompt;
  // Writing to the cache costs extra, so only where a next request is likely: in an agent's turn.
  const cache_control = needsTools(prompt) ? CACHE : undefined;
  const messages = messagesOf(prompt.messages);
  // The last mark writes the cache. The one before finds what the last request wrote, however many blocks came since.
  for (const { content } of messages.filter(({ role }) => role === 'user').slice(-2)) {
    Object.assign(content.at(-1) ?? {}, { cache_control });
  }
  // The newer Claude models think unless they are told not to.
  const mayThink = thinking ? thinking.level !== 'off' : model.includes('claude');
  const maxTokens = prompt.maxTokens ?? (mayThink ? THINKING_MAX_TOKENS : DEFAULT_MAX_TOKENS);
  const { config, effort } = (thinking && thinkingOf(thinking, maxTokens)) ?? {};
  const format = schema && outputFormatOf(schema);
  return {
    model,
    stream: true,
    max_tokens: maxTokens,
    thinking: config,
    system: system ? [{ type: 'text', text: system, cache_control }] : undefined,
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          name,
          description,
          input_schema: { ...parameters, type: 'object' },
        }))
      : undefined,
    output_config: format || effort ? { format, effort } : undefined,
    messages,
  };
}

interface ThinkingForm {
  config?: Anthropic.ThinkingConfigParam;
  effort?: Anthropic.OutputConfig['effort'];
}

/** Some models cannot stop thinking, and those up to 4.5 take only a budget. */
function thinkingOf({ level, refused }: Thinking, maxTokens: number): ThinkingForm | undefined {
  if (level === 'off') {
    const forms: ThinkingForm[] = [
      { config: { type: 'disabled' } },
      { config: { type: 'between_tools' } },
      { config: { type: 'adaptive' }, effort: 'low' },
    ];
    return forms[refused];
  }
  const budget_tokens = Math.min(BUDGETS[level], maxTokens >> 1);
  const forms: ThinkingForm[] = [
    { config: { type: 'adaptive' }, effort: level },
    budget_tokens < MIN_BUDGET ? {} : { config: { type: 'enabled', budget_tokens } },
  ];
  return forms[refused];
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
