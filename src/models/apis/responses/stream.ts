import * as z from 'zod';
import { parseJson } from '../../../base/text.ts';
import { garbled, Refusal, type Reply, type StopReason } from '../../adapter.ts';
import { statusOfCode } from '../openai-errors.ts';
import { partsOf, toolCall } from '../reply-parts.ts';

const text = z.string().nullish();
const Fault = z.object({ code: z.unknown().optional(), message: z.string().default('The response failed.') });
const Item = z.looseObject({ type: z.string(), call_id: text, name: text, arguments: text, encrypted_content: text });
type Item = z.infer<typeof Item>;

const Event = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['response.output_text.delta', 'response.refusal.delta']), delta: z.string() }),
  // The copy of an item in `added` may be cut short.
  z.object({ type: z.literal('response.output_item.done'), item: Item }),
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
  let answer = '';
  let ending: Pick<Reply, 'stop' | 'usage'> | undefined;

  for await (const data of events) {
    const json = parseJson(data);
    if (json === undefined && data !== '[DONE]') throw garbled('Responses');
    // Most kinds of event only repeat what these say.
    const event = Event.safeParse(json).data;
    if (!event) continue;
    if ('delta' in event) {
      answer += event.delta;
      onText(event.delta);
    } else if ('item' in event) items.push(event.item);
    else if (event.type === 'error') throw refusalOf(event.error ?? event);
    else if (event.type === 'response.failed') throw refusalOf(event.response.error ?? Fault.parse({}));
    else {
      const { incomplete_details, usage } = event.response;
      const stop = STOPS[incomplete_details?.reason ?? ''] ?? 'end';
      ending = { stop, usage: usage ?? { input_tokens: 0, output_tokens: 0 } };
    }
  }
  const calls = items
    .filter(({ type }) => type === 'function_call')
    .map((item) => toolCall(item.call_id, item.name ?? '', parseJson(item.arguments || '{}')));
  return ending && { role: 'assistant', parts: partsOf(answer, calls, recordOf(items)), ...ending };
}

/** The whole output, where the server wants it back as it was. Reasoning that it did not encrypt it cannot take back. */
function recordOf(items: Item[]): { items: Item[] } | undefined {
  const reasoning = items.filter(({ type }) => type === 'reasoning');
  const wanted = reasoning.length > 0 || items.some(({ phase }) => phase);
  // Reasoning that was cut off has no item after it, and is refused for that.
  const whole = items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1);
  return wanted && reasoning.every((item) => item.encrypted_content) ? { items: whole } : undefined;
}

function refusalOf({ code, message }: z.infer<typeof Fault>): Refusal {
  return new Refusal(statusOfCode(code), message);
}
