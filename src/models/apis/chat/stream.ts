import * as z from 'zod';
import { parseJson } from '../../../base/text.ts';
import { garbled, Refusal, type Reply, type StopReason } from '../../adapter.ts';
import { textOf } from '../../conversation.ts';
import { refusalOf } from '../../refusal.ts';
import { statusOfCode } from '../openai-errors.ts';
import { endsInRepetition, partsOf, toolCall } from '../reply-parts.ts';
import { addThoughts, type Thoughts, ThoughtsDelta } from './thoughts.ts';

const text = z.string().nullish();
const CallDelta = z.object({
  index: z.int().nullish(),
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});
/** Mistral's reasoning models send a list, with their thinking beside the text. */
const Chunks = z.array(z.object({ type: z.string(), text: z.string().optional() })).transform((all) => textOf(all, ''));
const Delta = ThoughtsDelta.extend({
  content: text.or(Chunks),
  refusal: text,
  tool_calls: z.array(CallDelta).nullish(),
});

const Fault = z.looseObject({
  message: z.string(),
  code: z.unknown().optional(),
  /** OpenRouter's own words are only that its provider failed. */
  metadata: z.object({ raw: z.string() }).optional().catch(undefined),
});

const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: z.object({ prompt_tokens: z.number().default(0), completion_tokens: z.number().default(0) }).nullish(),
  error: z.union([z.string(), Fault]).nullish(),
  mur_confidence: z.record(z.string(), z.number()).optional(),
});

const STOPS: Record<string, StopReason> = {
  length: 'length',
  model_length: 'length',
  repetition: 'repetition',
  content_filter: 'refusal',
  refusal: 'refusal',
  sensitive: 'refusal',
};

interface CallDraft {
  index?: number | null;
  id?: string | null;
  name: string;
  json: string;
  extra?: unknown;
}

export async function read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined> {
  const drafts: CallDraft[] = [];
  const thoughts: Thoughts = {};
  let answer = '';
  let usage = { input_tokens: 0, output_tokens: 0 };
  let stop: StopReason | undefined;
  let refused = false;
  let confidence: Reply['confidence'];

  for await (const data of events) {
    if (data === '[DONE]') {
      stop ??= 'end';
      continue;
    }
    const chunk = Chunk.safeParse(parseJson(data)).data;
    if (!chunk) throw garbled('Chat Completions');
    const { error } = chunk;
    if (typeof error === 'string') throw refusalOf(500, error);
    if (error) throw refusalOf(statusOfCode(error.code), error.metadata?.raw ?? error.message, error);
    if (chunk.usage) usage = { input_tokens: chunk.usage.prompt_tokens, output_tokens: chunk.usage.completion_tokens };
    confidence ??= chunk.mur_confidence;

    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    const words = delta?.content || delta?.refusal;
    if (words) {
      answer += words;
      onText(words);
    }
    refused ||= Boolean(delta?.refusal);
    addThoughts(thoughts, delta ?? {});
    for (const piece of delta?.tool_calls ?? []) addTo(drafts, piece);
    if (finish_reason === 'error') throw new Refusal(500, 'The model failed in the middle of its answer.');
    if (finish_reason) stop = STOPS[finish_reason] ?? 'end';
  }
  if (stop && refused) stop = 'refusal';
  if (!stop && endsInRepetition(answer || (thoughts.reasoning ?? ''))) stop = 'repetition';
  if (drafts.some(({ extra }) => extra)) thoughts.extras = drafts.map(({ extra }) => extra);
  const calls = drafts.map(({ id, name, json }) => toolCall(id, name, json));
  // Only the reasoning before a call is wanted back.
  const block = calls.length && Object.keys(thoughts).length ? thoughts : undefined;
  return stop && { role: 'assistant', parts: partsOf(answer, calls, block), stop, usage, confidence };
}

function addTo(drafts: CallDraft[], { index, id, function: piece, extra_content }: z.infer<typeof CallDelta>): void {
  // Some servers send each call whole, and number them all alike or not at all.
  let draft = drafts.findLast((earlier) => earlier.index === index);
  const isAnother = piece?.name && draft?.name && (id ? id !== draft.id : parseJson(draft.json) !== undefined);
  if (!draft || isAnother) {
    draft = { index, id, name: '', json: '' };
    drafts.push(draft);
  }
  draft.name ||= piece?.name ?? '';
  const args = piece?.arguments ?? '';
  if (typeof args === 'string') draft.json += args;
  else if (Object.keys(args).length) draft.json = JSON.stringify(args);
  draft.extra ??= extra_content;
}
