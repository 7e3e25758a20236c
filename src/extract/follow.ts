// A small model misreads text and invents what is not there. So its own values follow the text, where that has them.
import { isObject, type JsonSchema, pointerTo } from '../base/json-schema.ts';
import { asDate } from './dates.ts';
import { isCheckable } from './decide.ts';
import { type ParsedDocument, textAt } from './document.ts';
import type { Doubt } from './doubt.ts';
import { type Value, valuesIn } from './fields.ts';
import { amountSubject, textSubject } from './invoice/subjects.ts';
import { withoutLookAlikes } from './locate/words.ts';
import { asNumber } from './numbers.ts';
import { takes } from './settle.ts';
import { verdictsOn } from './verdicts.ts';

const MAX_REFERENCE_WORDS = 3;
/** The text is the same, but stands for something else. */
const OTHER_THING: Doubt['kind'][] = ['struck-out', 'part-of-longer', 'other-label', 'customer'];

/** The model's values, with a name in its printed spelling, and null for a figure that the text does not bear out. */
export function followText(data: unknown, schema: JsonSchema, documents: ParsedDocument[]): unknown {
  const values = valuesIn(data, schema).filter(isCheckable);
  const changes = new Map(values.map((it) => [it.pointer, followed(it, documents)] as const));
  const rewrite = (value: unknown, pointer: string): unknown => {
    if (Array.isArray(value)) return value.map((item, i) => rewrite(item, `${pointer}/${i}`));
    if (!isObject(value)) return changes.has(pointer) ? changes.get(pointer) : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, rewrite(child, pointerTo(pointer, key))]),
    );
  };
  return rewrite(data, '');
}

function followed(field: Value, documents: ParsedDocument[]): unknown {
  const text = String(field.value);
  const [best] = verdictsOn(field, documents);
  const isOwn = best && !OTHER_THING.some((kind) => kind === best.doubt?.kind);
  const isFigure = (asDate(text) ?? asNumber(text)) !== undefined;
  // A single word may be one that was seen, such as a colour, and stays as it was said.
  if (isOwn && !isFigure && (/[\s\d]/.test(text) || textSubject(field))) {
    return best.place.page.fromPixels ? withoutLookAlikes(textAt(best.place)) : textAt(best.place);
  }
  const isReference = /\d\d/.test(text) && text.split(' ').length <= MAX_REFERENCE_WORDS;
  const isCount = /^\d\d?$/.test(text) && !(amountSubject(field) && documents.length);
  const mustBePrinted = (isFigure || isReference) && !isCount;
  const isPrinted = isOwn && best.doubt?.kind !== 'differs';
  return mustBePrinted && !isPrinted && takes(field, null) ? null : field.value;
}
