import type OpenAI from 'openai';
import { isStrict } from '../../../base/json-schema.ts';
import { dataUrl, imagesIn, type Prompt, type PromptMessage, type PromptPart, type Target } from '../../adapter.ts';
import { type AssistantMessage, callsOf, reasoningOf, textOf } from '../../conversation.ts';
import type { Thoughts } from './thoughts.ts';

export function body(prompt: Prompt, target: Target): OpenAI.ChatCompletionCreateParamsStreaming {
  const { model, official, takesStreamOptions } = target;
  const { system, tools, schema, maxTokens } = prompt;
  return {
    model,
    stream: true,
    stream_options: takesStreamOptions ? { include_usage: true } : undefined,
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
  if (message.role === 'assistant') return assistantMessage(message);
  const hasImage = imagesIn(message.parts).length > 0;
  if (message.role === 'tool') {
    if (hasImage) throw new Error('A tool message cannot carry a picture.');
    return { role: 'tool', tool_call_id: message.callId, content: textOf(message.parts) };
  }
  // Text-only servers often take nothing but a string.
  return { role: 'user', content: hasImage ? message.parts.map(contentPart) : textOf(message.parts) };
}

function assistantMessage(message: AssistantMessage): OpenAI.ChatCompletionAssistantMessageParam {
  const { extras, ...thoughts }: Thoughts = reasoningOf(message)[0]?.block ?? {};
  const calls = callsOf(message).map(({ id, name, args }, i) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(args ?? {}) },
    extra_content: extras?.[i] ?? undefined,
  }));
  const tool_calls = calls.length ? calls : undefined;
  return { role: 'assistant', content: textOf(message.parts, ''), tool_calls, ...thoughts };
}

function contentPart(part: PromptPart): OpenAI.ChatCompletionContentPart {
  return part.type === 'text'
    ? { type: 'text', text: part.text }
    : { type: 'image_url', image_url: { url: dataUrl(part) } };
}
