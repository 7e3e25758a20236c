import type OpenAI from 'openai';
import { isStrict } from '../../../base/json-schema.ts';
import { dataUrl, imagesIn, type Prompt, type PromptMessage, type PromptPart, type Target } from '../../adapter.ts';
import { type AssistantMessage, reasoningOf, textOf } from '../../conversation.ts';
import { effortsFor } from '../openai-effort.ts';

type Item = OpenAI.Responses.ResponseInputItem;
type InputContent = OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage;

export function body(prompt: Prompt, target: Target): OpenAI.Responses.ResponseCreateParamsStreaming {
  const { system, tools, schema, maxTokens } = prompt;
  const { model, official, thinking } = target;
  const effort = thinking && effortsFor(thinking.level)[thinking.refused];
  return {
    model,
    stream: true,
    store: false,
    instructions: system || undefined,
    max_output_tokens: maxTokens,
    reasoning: effort ? { effort } : undefined,
    // Strict tools may have no optional arguments.
    tools: tools.length ? tools.map((tool) => ({ type: 'function', ...tool, strict: false })) : undefined,
    // Other servers enforce a schema with a grammar, which leaves the model no way to call a tool.
    text:
      schema && (official || !tools.length)
        ? { format: { type: 'json_schema', name: 'answer', schema, strict: isStrict(schema) } }
        : undefined,
    input: prompt.messages.flatMap(itemsOf),
  };
}

function itemsOf(message: PromptMessage): Item[] {
  if (message.role === 'assistant') return outputOf(message);
  const content = message.parts.map(contentOf);
  if (message.role === 'user') return [{ type: 'message', role: 'user', content }];
  const output = imagesIn(message.parts).length ? content : textOf(message.parts);
  return [{ type: 'function_call_output', call_id: message.callId, output }];
}

function outputOf(message: AssistantMessage): Item[] {
  const [reasoning] = reasoningOf(message);
  if (reasoning) return reasoning.block.items as Item[];
  return message.parts.flatMap((part): Item[] => {
    if (part.type === 'text') return [{ type: 'message', role: 'assistant', content: part.text }];
    if (part.type === 'reasoning') return [];
    return [{ type: 'function_call', call_id: part.id, name: part.name, arguments: JSON.stringify(part.args ?? {}) }];
  });
}

function contentOf(part: PromptPart): InputContent {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  return { type: 'input_image', image_url: dataUrl(part), detail: 'auto' };
}
