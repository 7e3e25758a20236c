// Puts a reply's parts together, for the APIs that stream its text, calls and reasoning apart.
import { randomUUID } from 'node:crypto';
import { parseJson } from '../../base/text.ts';
import { type Reasoning, type TextPart, type ToolCall, textPart } from '../conversation.ts';

/** Some servers give a call no id. Its arguments may be a value or JSON, whatever the API says, and even JSON twice. */
export function toolCall(id: string | null | undefined, name: string, given: unknown): ToolCall {
  const decoded = (value: unknown): unknown => (typeof value === 'string' ? parseJson(value.trim() || '{}') : value);
  const args = decoded(decoded(given ?? {}));
  return { type: 'tool-call', id: id || randomUUID().replaceAll('-', '').slice(0, 9), name, args };
}

/** Ollama hangs up, with no word of why, when a model has written the same token thirty times. */
export function endsInRepetition(text: string): boolean {
  const tail = text.slice(-600);
  return /\s{25}$/.test(tail) || /(.{1,20}?)\1{19}$/s.test(tail.replace(/\s/g, ''));
}

export function partsOf(
  text: string,
  calls: ToolCall[],
  block: Reasoning['block'] | undefined,
): (Reasoning | TextPart | ToolCall)[] {
  return [...(block ? [{ type: 'reasoning', block } as const] : []), ...(text ? [textPart(text)] : []), ...calls];
}
