import type OpenAI from 'openai';
import type { Prompt, PromptMessage, PromptPart, Target } from '../adapter.ts';
import { callsOf, textOf } from '../conversation.ts';
import { isStrict } from '../schema.ts';

export function body(prompt: Prompt, { model, official }: Target): OpenAI.ChatCompletionCreateParamsStreaming {
  const { system, tools, schema, maxTokens } = prompt;
  return {
    model,
    stream: true,
    stream_options: { include_usage: true },
    ...(official ? { max_completion_tokens: maxTokens } : { max_tokens: maxTokens }),
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    // Other servers enforce a schema with a grammar, which leaves the model no way to call a tool.
    response_format:
      schema && (official || !tools.length)
        ? { type: 'json_schema', json_schema: { name: 'answer', schema, strict: isStrict(schema) } }
        : undefined,
    messages: [...(system ? [{ role: 'system', content: system } as const] : []), ...prompt.messages.map(messageOf)],
  };
}

function messageOf(message: PromptMessage): OpenAI.ChatCompletionMessageParam {
  switch (message.role) {
    case 'user': {
      // Text-only servers often take nothing but a string.
      const hasImage = message.parts.some((part) => part.type === 'image');
      return { role: 'user', content: hasImage ? message.parts.map(contentPart) : textOf(message.parts) };
    }
    case 'tool':
      if (message.parts.some((part) => part.type === 'image'))
        throw new Error('A tool message cannot carry a picture.');
      return { role: 'tool', tool_call_id: message.callId, content: textOf(message.parts) };
    case 'assistant': {
      const calls = callsOf(message).map(({ id, name, args }) => ({
        id,
        type: 'function' as const,
        function: { name, arguments: JSON.stringify(args ?? {}) },
      }));
      return { role: 'assistant', content: textOf(message.parts, ''), tool_calls: calls.length ? calls : undefined };
    }
  }
}

function contentPart(part: PromptPart): OpenAI.ChatCompletionContentPart {
  if (part.type === 'text') return { type: 'text', text: part.text };
  return { type: 'image_url', image_url: { url: `data:${part.mimeType};base64,${part.base64}` } };
}
