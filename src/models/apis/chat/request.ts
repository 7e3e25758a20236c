import type OpenAI from 'openai';
import { isStrict } from '../../../base/json-schema.ts';
import { dataUrl, imagesIn, type Prompt, type PromptMessage, type PromptPart, type Target } from '../../adapter.ts';
import { type AssistantMessage, callsOf, reasoningOf, textOf } from '../../conversation.ts';
import { effortsFor } from '../openai-effort.ts';
import type { Thoughts } from './thoughts.ts';

/** `mur_question` is our own engine's addition. */
type Body = OpenAI.ChatCompletionCreateParamsStreaming & { mur_question?: string };

export function body(prompt: Prompt, target: Target): Body {
  const { model, official, takesStreamOptions } = target;
  const { system, tools, schema, maxTokens, detail } = prompt;
  const messages = prompt.messages.map((message) => messageOf(message, detail));
  return {
    model,
    stream: true,
    stream_options: takesStreamOptions ? { include_usage: true } : undefined,
    ...(official ? { max_completion_tokens: maxTokens } : { max_tokens: maxTokens }),
    ...thinkingOf(target),
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    // Other servers enforce a schema with a grammar, which leaves the model no way to call a tool.
    response_format:
      schema && (official || !tools.length)
        ? { type: 'json_schema', json_schema: { name: 'answer', schema, strict: isStrict(schema) } }
        : undefined,
    mur_question: prompt.question,
    messages: [...(system ? [{ role: 'system', content: system } as const] : []), ...messages],
  };
}

type ThinkingForm = Pick<OpenAI.ChatCompletionCreateParams, 'reasoning_effort'> & { chat_template_kwargs?: object };

function thinkingOf({ thinking, official }: Target): ThinkingForm | undefined {
  if (!thinking) return undefined;
  const { level, refused } = thinking;
  const forms: ThinkingForm[] = effortsFor(level).map((effort) => ({ reasoning_effort: effort }));
  // llama.cpp and vLLM leave it to the model's template.
  const withTemplate = { ...forms[0], chat_template_kwargs: { enable_thinking: level !== 'off' } };
  return (official ? forms : [withTemplate, forms[0], level === 'off' ? forms.at(-1) : undefined])[refused];
}

function messageOf(message: PromptMessage, detail: Prompt['detail']): OpenAI.ChatCompletionMessageParam {
  if (message.role === 'assistant') return assistantMessage(message);
  const hasImage = imagesIn(message.parts).length > 0;
  if (message.role === 'tool') {
    if (hasImage) throw new Error('A tool message cannot carry a picture.');
    return { role: 'tool', tool_call_id: message.callId, content: textOf(message.parts) };
  }
  // Text-only servers often take nothing but a string.
  return {
    role: 'user',
    content: hasImage ? message.parts.map((part) => contentPart(part, detail)) : textOf(message.parts),
  };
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

function contentPart(part: PromptPart, detail: Prompt['detail']): OpenAI.ChatCompletionContentPart {
  return part.type === 'text'
    ? { type: 'text', text: part.text }
    : { type: 'image_url', image_url: { url: dataUrl(part), detail } };
}
