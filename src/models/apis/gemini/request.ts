import type { Content, GenerationConfig, Part, ThinkingConfig, ThinkingLevel, Tool } from '@google/genai';
import type { FittedImage } from '../../../media/fit.ts';
import { imagesIn, type Prompt, type PromptMessage, type PromptPart, type Target } from '../../adapter.ts';
import {
  type AssistantMessage,
  argumentsOf,
  callsOf,
  reasoningOf,
  type ToolMessage,
  textOf,
} from '../../conversation.ts';

/** What the API documents for a call that no Gemini model signed. */
const UNSIGNED = 'skip_thought_signature_validator';

/** For each level, what to try in order. Pro models cannot stop thinking, and not all know every level. */
const BUDGETS = { off: [0, 128], low: [1024], medium: [8192], high: [24_576] };
const LEVELS = { off: ['MINIMAL', 'LOW'], low: ['LOW'], medium: ['MEDIUM', 'HIGH'], high: ['HIGH'] };

interface Body {
  systemInstruction?: Content;
  tools?: Tool[];
  generationConfig: GenerationConfig;
  contents: Content[];
}

export function body({ system, tools, schema, maxTokens, messages }: Prompt, target: Target): Body {
  // `parameters` and `responseSchema` refuse much of JSON Schema.
  const functionDeclarations = tools.map(({ parameters, ...tool }) => ({ ...tool, parametersJsonSchema: parameters }));
  return {
    systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    tools: tools.length ? [{ functionDeclarations }] : undefined,
    generationConfig: {
      maxOutputTokens: maxTokens,
      thinkingConfig: thinkingOf(target),
      ...(schema && { responseMimeType: 'application/json', responseJsonSchema: schema }),
    },
    contents: contentsOf(messages),
  };
}

/** Gemini 2 takes a budget in tokens, and later models a level. */
function thinkingOf({ model, thinking }: Target): ThinkingConfig | undefined {
  if (!thinking) return undefined;
  const { level, refused } = thinking;
  const forms = model.includes('gemini-2')
    ? BUDGETS[level].map((thinkingBudget) => ({ thinkingBudget }))
    : LEVELS[level].map((name) => ({ thinkingLevel: name as ThinkingLevel }));
  return forms[refused];
}

/** The responses to one round of calls are one content, with nothing else in it. */
function contentsOf(messages: PromptMessage[]): Content[] {
  const contents: Content[] = [];
  let calls = new Map<string, Part['functionCall']>();
  for (const [i, message] of messages.entries()) {
    if (message.role === 'user') contents.push({ role: 'user', parts: message.parts.map(partOf) });
    else if (message.role === 'assistant') {
      const parts = modelParts(message);
      const made = parts.flatMap(({ functionCall }) => functionCall ?? []);
      calls = new Map(callsOf(message).map(({ id }, n) => [id, made[n]]));
      contents.push({ role: 'model', parts });
    } else {
      if (messages[i - 1]?.role !== 'tool') contents.push({ role: 'user', parts: [] });
      contents.at(-1)?.parts?.push(responseOf(message, calls.get(message.callId)));
    }
  }
  return contents;
}

function modelParts(message: AssistantMessage): Part[] {
  const [reasoning] = reasoningOf(message);
  if (reasoning) return reasoning.block.parts as Part[];
  const text = textOf(message.parts, '');
  const calls = callsOf(message).map((call, n) => ({
    functionCall: { name: call.name, args: argumentsOf(call) },
    thoughtSignature: n ? undefined : UNSIGNED,
  }));
  return [...(text ? [{ text }] : []), ...calls];
}

/** A response has an id only where the server gave the call one. */
function responseOf({ parts, isError }: ToolMessage<PromptPart>, call: Part['functionCall']): Part {
  const images = imagesIn(parts).map(inline);
  const response = { [isError ? 'error' : 'output']: textOf(parts) };
  return { functionResponse: { id: call?.id, name: call?.name, response, parts: images.length ? images : undefined } };
}

function partOf(part: PromptPart): Part {
  return part.type === 'text' ? { text: part.text } : inline(part);
}

function inline({ mimeType, base64 }: FittedImage): { inlineData: { mimeType: string; data: string } } {
  return { inlineData: { mimeType, data: base64 } };
}
