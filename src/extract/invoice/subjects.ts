// What of a bill a field asks for, by its name and its description.
import type { Field } from '../fields.ts';
import {
  type AmountMeaning,
  amountMeaning,
  type DateMeaning,
  dateMeaning,
  readAmountLabel,
  type TextMeaning,
  textMeaning,
} from './meanings.ts';

export type AmountSubject = Exclude<AmountMeaning, 'final' | 'count'>;

export const RATE = /\b(rate|percent(age)?|satz|taux)\b/;
const DATE_NAME = /\bdate\b|datum|^(issued|dated|due|day|when|fecha|data|tarikh)( on)?$/;
const PRICE_NAME = /^(price|cost|spent|charged?|preis|prix)$/;
const WHO_SELLS = /\bwho (issued|sold|wrote|sent|sells)\b/;

/** A bill's price is its total, and a rate is no amount. A description may narrow a total down, as "before tax" does. */
export function amountSubject({ name, description }: Field): AmountSubject | undefined {
  if (RATE.test(name) || RATE.test(description)) return undefined;
  const named = amountIn(name);
  const described = !named || named === 'total' ? amountInSentence(description) : undefined;
  // "The amount that was paid" is the total, whatever was handed over.
  const meaning = described === 'paid' ? 'total' : (described ?? named);
  return meaning === 'count' ? undefined : meaning;
}

function amountIn(words: string): Exclude<AmountMeaning, 'final'> | undefined {
  const meaning = amountMeaning(words);
  return meaning === 'final' || PRICE_NAME.test(words) ? 'total' : meaning;
}

function amountInSentence(sentence: string): ReturnType<typeof amountIn> {
  const { unknown } = readAmountLabel(sentence);
  return amountIn(
    sentence
      .split(' ')
      .filter((word) => !unknown.includes(word))
      .join(' '),
  );
}

export function dateSubject({ name, description }: Field): DateMeaning | undefined {
  const [named, described] = [dateMeaning(name), dateMeaning(description.replace(/\b(to|from)\b/g, ''))];
  return !named || named === 'issued' ? (described ?? named) : named;
}

export function isDateField(field: Field): boolean {
  const isNamedSo = DATE_NAME.test(field.name) || /^(the )?(\w+ )?date\b/.test(field.description);
  return field.isDate || (field.types.includes('string') && isNamedSo && dateSubject(field) !== undefined);
}

/** A description counts by the noun that it starts with, as in "The shop that sold it" or "Name of the customer". */
export function textSubject({ name, description }: Field): TextMeaning | undefined {
  const words = description.replace(/^(the )?((full |legal )?name of )?(the |a )?/, '').split(' ');
  const [noun, next] = [textMeaning(words[0] ?? ''), words[1] ?? ''];
  const isWholeNoun = /^(|that|who|which|where|name|or|as|on)$/.test(next) || (next === 's' && words[2] === 'name');
  const described = textMeaning(words.slice(0, 2).join(' ')) ?? (isWholeNoun ? noun : undefined);
  return described ?? (WHO_SELLS.test(description) ? 'seller' : textMeaning(name));
}

/** Whether a label is known to stand for another amount than the field's. */
export function isOtherAmount(words: string, subject: AmountSubject): boolean {
  const meaning = amountMeaning(words);
  const own = subject === 'total' || subject === 'paid' ? ['total', 'final', 'paid'] : [subject];
  return meaning !== undefined && !own.includes(meaning);
}
