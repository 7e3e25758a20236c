import * as z from 'zod';
import { parseJson } from '../../../base/text.ts';
import { garbled, Refusal, type Reply, type StopReason } from '../../adapter.ts';
import { refusalOf } from '../../refusal.ts';
import { partsOf, toolCall } from '../reply-parts.ts';

const text = z.string().optional();
const tokens = z.number().default(0);
const Part = z.object({
  text,
  thought: z.boolean().optional(),
  thoughtSignature: text,
  functionCall: z.object({ id: text, name: z.string(), args: z.unknown().optional() }).optional(),
});
type Part = z.infer<typeof Part>;

const Chunk = z.object({
  candidates: z
    .array(z.object({ content: z.object({ parts: z.array(Part).optional() }).optional(), finishReason: text }))
    .optional(),
  promptFeedback: z.object({ blockReason: text }).optional(),
  usageMetadata: z
    .object({ promptTokenCount: tokens, candidatesTokenCount: tokens, thoughtsTokenCount: tokens })
    .optional(),
  error: z.looseObject({ code: z.number().default(500), message: z.string() }).optional(),
});

export async function read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined> {
  const parts: Part[] = [];
  let answer = '';
  let usage = { input_tokens: 0, output_tokens: 0 };
  let stop: StopReason | undefined;

  for await (const data of events) {
    const chunk = Chunk.safeParse(parseJson(data)).data;
    if (!chunk) throw garbled('generateContent');
    const { error, promptFeedback, usageMetadata: counts, candidates: [candidate] = [] } = chunk;
    if (error) throw refusalOf(error.code, error.message, error);
    // As a 400, it leads to the search for the picture at fault.
    if (promptFeedback?.blockReason) throw new Refusal(400, `The prompt was blocked: ${promptFeedback.blockReason}.`);
    if (counts?.promptTokenCount) {
      const output_tokens = counts.candidatesTokenCount + counts.thoughtsTokenCount;
      usage = { input_tokens: counts.promptTokenCount, output_tokens };
    }
    for (const part of candidate?.content?.parts ?? []) {
      append(parts, part);
      if (!part.text || part.thought) continue;
      answer += part.text;
      onText(part.text);
    }
    if (candidate?.finishReason) stop = stopOf(candidate.finishReason);
  }
  const calls = parts.flatMap(({ functionCall: call }) => (call ? [toolCall(call.id, call.name, call.args)] : []));
  const wantedBack = parts.some((part) => part.thoughtSignature || part.functionCall);
  return stop && { role: 'assistant', parts: partsOf(answer, calls, wantedBack ? { parts } : undefined), stop, usage };
}

/** A signature must stay on the part that carried it, so only plain text is joined. */
function append(parts: Part[], part: Part): void {
  const isPlain = (some: Part): boolean => !some.thoughtSignature && !some.functionCall && !some.thought;
  const last = parts.at(-1);
  if (!isPlain(part)) parts.push(part);
  else if (last && isPlain(last)) last.text += part.text ?? '';
  else if (part.text) parts.push(part);
}

function stopOf(reason: string): StopReason {
  if (/MALFORMED|TOOL_CALL/.test(reason)) {
    throw new Refusal(500, `The model wrote a call that is not valid (${reason}).`);
  }
  if (reason === 'MAX_TOKENS' || reason === 'CONTINUATION') return 'length';
  return reason === 'STOP' ? 'end' : 'refusal';
}
