// An event or a gap in words, for the terminal, a phone, a model and the page.
import { isObject } from '../base/json-schema.ts';
import type { TimelineItem } from './timeline-item.ts';

export function wordsOfItem(item: TimelineItem): string {
  if (item.kind === 'gap') return `Not watched. ${item.reason}`;
  const { text, data, error, images, unsure, guess } = item;
  if (error) {
    const causes = images.flatMap((it) => (it.status === 'withheld' && it.reason !== 'turn-failed' ? it.detail : []));
    return error.code === 'image-withheld' && causes.length ? `No answer. ${causes.join(' ')}` : error.message;
  }
  if (unsure && guess) return `The model is unsure. Its guess: ${guess}`;
  if (!isObject(data)) return text ?? 'The model has not answered yet.';
  const fields = Object.entries(data).map(([name, value]) => `${name}: ${wordsOfValue(value)}`);
  return fields.join(', ');
}

function wordsOfValue(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (value === null) return 'not known';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
