import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { parseJson } from '../../base/text.ts';
import { Refusal, type Reply, type StopReason } from '../adapter.ts';
import { type ToolCall, textPart } from '../conversation.ts';

const text = z.string().nullish();
const CallDelta = z.object({
  index: z.int().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
});
const Delta = z.object({ content: text, refusal: text, tool_calls: z.array(CallDelta).nullish() });

const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: z.object({ prompt_tokens: z.number().default(0), completion_tokens: z.number().default(0) }).nullish(),
  error: z.union([z.string(), z.object({ message: z.string(), code: z.unknown().optional() })]).nullish(),
});

const STOPS: Record<string, StopReason> = { length: 'length', repetition: 'repetition', content_filter: 'refusal' };

interface CallDraft {
  id: string;
  name: string;
  json: string;
}

export async function read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined> {
  const calls = new Map<number | string, CallDraft>();
  let answer = '';
  let usage = { input_tokens: 0, output_tokens: 0 };
  let stop: StopReason | undefined;

  for await (const data of events) {
    if (data === '[DONE]') {
      stop ??= 'end';
      continue;
    }
    const chunk = Chunk.safeParse(parseJson(data)).data;
    // Skipping it could drop a word from the answer.
    if (!chunk) throw new Refusal(502, 'It sent an event that is not a Chat Completions chunk.', { retry: false });
    if (chunk.error) throw refusalIn(chunk.error);
    if (chunk.usage) usage = { input_tokens: chunk.usage.prompt_tokens, output_tokens: chunk.usage.completion_tokens };

    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    const words = delta?.content || delta?.refusal;
    if (words) {
      answer += words;
      onText(words);
    }
    for (const piece of delta?.tool_calls ?? []) addTo(calls, piece);
    if (finish_reason) stop = STOPS[finish_reason] ?? 'end';
  }
  const parts = [...(answer ? [textPart(answer)] : []), ...[...calls.values()].map(callOf)];
  return stop && { role: 'assistant', parts, stop, usage };
}

function addTo(
  calls: Map<number | string, CallDraft>,
  { index, id, function: piece }: z.infer<typeof CallDelta>,
): void {
  // Some servers number no call, and send each one whole.
  const key = index ?? id ?? calls.size;
  const call = calls.get(key) ?? { id: id || `call_${randomUUID().slice(0, 8)}`, name: '', json: '' };
  call.name ||= piece?.name ?? '';
  call.json += piece?.arguments ?? '';
  calls.set(key, call);
}

function callOf({ id, name, json }: CallDraft): ToolCall {
  return { type: 'tool-call', id, name, args: parseJson(json || '{}') };
}

function refusalIn(error: NonNullable<z.infer<typeof Chunk>['error']>): Refusal {
  if (typeof error === 'string') return new Refusal(500, error);
  return new Refusal(typeof error.code === 'number' ? error.code : 500, error.message);
}
