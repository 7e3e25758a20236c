import * as z from 'zod';
import { parseJson } from '../../../base/text.ts';
import { garbled, type Refusal, type Reply, type StopReason } from '../../adapter.ts';
import { refusalOf } from '../../refusal.ts';
import { statusOfCode } from '../openai-errors.ts';
import { partsOf, toolCall } from '../reply-parts.ts';

const text = z.string().nullish();
const position = z.int().catch(0);
const Fault = z.looseObject({ code: z.unknown().optional(), message: z.string().default('The response failed.') });
const Item = z.looseObject({ type: z.string(), call_id: text, name: text, phase: text, encrypted_content: text });
type Item = z.infer<typeof Item>;

const Event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal(['response.output_text.delta', 'response.refusal.delta']),
    delta: z.string(),
    output_index: position,
  }),
  // The copy of an item in `added` may be cut short.
  z.object({
    type: z.literal(['response.output_item.added', 'response.output_item.done']),
    item: Item,
    output_index: position,
  }),
  z.object({
    type: z.literal(['response.completed', 'response.incomplete', 'response.failed']),
    response: z.object({
      error: Fault.nullish(),
      incomplete_details: z.object({ reason: text }).nullish(),
      usage: z.object({ input_tokens: z.number().default(0), output_tokens: z.number().default(0) }).nullish(),
    }),
  }),
  Fault.extend({ type: z.literal('error'), error: Fault.nullish() }),
]);

const STOPS: Record<string, StopReason> = { max_output_tokens: 'length', content_filter: 'refusal' };

export async function read(events: AsyncIterable<string>, onText: (text: string) => void): Promise<Reply | undefined> {
  const items: Item[] = [];
  /** The text of each item, by its position. What a model says of its work on the way is no part of its answer. */
  const texts = new Map<number, string>();
  const commentary = new Set<number>();
  let refused = false;
  let ending: Pick<Reply, 'stop' | 'usage'> | undefined;

  for await (const data of events) {
    const json = parseJson(data);
    if (json === undefined && data !== '[DONE]') throw garbled('Responses');
    // Most kinds of event only repeat what these say.
    const event = Event.safeParse(json).data;
    if (!event) continue;
    if (event.type === 'error') throw refusalFor(event.error ?? event);
    if (event.type === 'response.failed') throw refusalFor(event.response.error ?? Fault.parse({}));
    if ('delta' in event) {
      texts.set(event.output_index, (texts.get(event.output_index) ?? '') + event.delta);
      refused ||= event.type === 'response.refusal.delta';
      if (!commentary.has(event.output_index)) onText(event.delta);
    } else if ('item' in event) {
      if (event.item.phase === 'commentary') commentary.add(event.output_index);
      if (event.type === 'response.output_item.done') items.push(event.item);
    } else {
      const { incomplete_details, usage } = event.response;
      const otherwise = event.type === 'response.incomplete' ? 'incomplete' : 'end';
      const stop = refused ? 'refusal' : (STOPS[incomplete_details?.reason ?? ''] ?? otherwise);
      ending = { stop, usage: usage ?? { input_tokens: 0, output_tokens: 0 } };
    }
  }
  const calls = items
    .filter(({ type }) => type === 'function_call')
    .map((item) => toolCall(item.call_id, item.name ?? '', item.arguments));
  const answer = [...texts].flatMap(([position, text]) => (commentary.has(position) ? [] : text)).join('');
  return ending && { role: 'assistant', parts: partsOf(answer, calls, recordOf(items)), ...ending };
}

/** The whole output, where the server wants it back as it was. Reasoning that it did not encrypt it cannot take back. */
function recordOf(items: Item[]): { items: Item[] } | undefined {
  const takenBack = items.filter(({ type, encrypted_content }) => type !== 'reasoning' || encrypted_content);
  const hasPhase = items.some(({ phase }) => phase);
  const hasReasoning = takenBack.length === items.length && items.some(({ type }) => type === 'reasoning');
  // Reasoning that was cut off has no item after it, and is refused for that.
  const whole = takenBack.slice(0, takenBack.findLastIndex(({ type }) => type !== 'reasoning') + 1);
  return hasPhase || hasReasoning ? { items: whole } : undefined;
}

function refusalFor(fault: z.infer<typeof Fault>): Refusal {
  return refusalOf(statusOfCode(fault.code), fault.message, fault);
}
