import type { LocalModel } from '../../host/host.ts';
import { convertedFolder } from '../../layout.ts';
import { assess } from './assess.ts';
import { type Answer, type GenerateOptions, generate } from './generate.ts';
import { Interview } from './interview.ts';
import { Model } from './model.ts';
import { type ChatMessage, writePrompt } from './prompt.ts';
import type { ChatRequest } from './request.ts';
import { fillForm } from './structured/form.ts';
import { cutIntoTiles, type Detail } from './tiles.ts';

const DETAILS = { low: 'low', high: 'fine', auto: undefined } as const;

/** SmolVLM 500M with a full context. */
const RESIDENT_BYTES = 1.2e9;

export interface Chat {
  request: ChatRequest;
  onText(text: string): void;
}

/** `name` is a repo id or an absolute folder. */
export function smolVlm(name: string): LocalModel<Chat, Answer> {
  const folder = convertedFolder(name);
  return {
    id: folder,
    residentBytes: RESIDENT_BYTES,
    async load() {
      const model = await Model.load(folder);
      return { run: (chat, signal) => answer(model, chat, signal), release: () => model.release() };
    },
  };
}

async function answer(model: Model, { request, onText }: Chat, signal: AbortSignal): Promise<Answer> {
  const schema = request.response_format?.json_schema.schema;
  // A misread field goes into a table unseen, so fields are worth the time that a closer look takes.
  const detail = schema ? 'fine' : 'natural';
  const turns = await Promise.all(request.messages.map((message) => toTurn(message, detail)));
  const options = { maxTokens: request.max_tokens, onText, signal };
  if (schema) return fillForm(model, turns, schema, options);
  if (request.mur_question) return answerBriefly(model, turns, request.mur_question, options);
  return generate(model, writePrompt(model.vocabulary, turns), options);
}

async function answerBriefly(
  model: Model,
  turns: ChatMessage[],
  question: string,
  options: GenerateOptions,
): Promise<Answer> {
  // The interview adds the question itself. After a file's text it is repeated, which does no harm.
  const before = turns.map((turn, i) =>
    i === turns.length - 1 && turn.parts.at(-1) === question ? { ...turn, parts: turn.parts.slice(0, -1) } : turn,
  );
  const interview = new Interview(model, before, options);
  const { text, finishReason, confidence } = await assess(interview, question);
  options.onText?.(text);
  return { text, finishReason, confidence: { '': confidence }, ...interview.usage };
}

async function toTurn({ role, parts }: ChatRequest['messages'][number], detail: Detail): Promise<ChatMessage> {
  const tiled = parts.map((part) =>
    typeof part === 'string' ? part : cutIntoTiles(part.bytes, DETAILS[part.detail ?? 'auto'] ?? detail),
  );
  return { role, parts: await Promise.all(tiled) };
}
