import type { ChatRequest, Message, Tool } from 'ollama';
import { imagesIn, type Prompt, type PromptMessage, type Target } from '../../adapter.ts';
import { argumentsOf, callsOf, reasoningOf, textOf } from '../../conversation.ts';

/** The server takes these for the places of pictures. */
const PICTURE_SLOT = /\[img(?=(-\d+)?\])/g;

type Body = ChatRequest & { truncate: false; shift: false };

export function body({ system, tools, schema, maxTokens, messages }: Prompt, target: Target): Body {
  const { model, contextWindow, thinking } = target;
  return {
    model,
    stream: true,
    // By default the context is 4096 tokens on most machines, and what does not fit is dropped without a word.
    truncate: false,
    shift: false,
    // Only some models take a level, and one that cannot think refuses `true` too.
    think: thinking && (thinking.level === 'off' ? [false] : [thinking.level, true])[thinking.refused],
    options: { num_ctx: contextWindow, num_predict: maxTokens },
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool as Tool['function'] })) : undefined,
    // The schema's grammar would leave the model no way to call a tool.
    format: tools.length ? undefined : schema,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messagesOf(messages)],
  };
}

function messagesOf(messages: PromptMessage[]): (Message & { tool_call_id?: string })[] {
  const toolNames = new Map<string, string>();
  return messages.map((message) => {
    const { role } = message;
    const content = textOf(message.parts, role === 'assistant' ? '' : '\n').replace(PICTURE_SLOT, '[ img');
    if (role === 'user') return { role, content, images: imagesIn(message.parts).map(({ base64 }) => base64) };
    if (role === 'tool') {
      if (imagesIn(message.parts).length) throw new Error('A tool message cannot carry a picture.');
      return { role, content, tool_name: toolNames.get(message.callId), tool_call_id: message.callId };
    }
    const tool_calls = callsOf(message).map((call) => {
      toolNames.set(call.id, call.name);
      return { id: call.id, function: { name: call.name, arguments: argumentsOf(call) } };
    });
    return { role, content, tool_calls, ...reasoningOf(message)[0]?.block };
  });
}
