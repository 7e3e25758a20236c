// What speaks against a value, and its words in the `detail` of the evidence.

const PLAIN = {
  'struck-out': 'It is struck out.',
  'low-confidence': 'OCR is unsure of this text.',
  debit: 'It is marked as a debit, which may be a minus.',
  'other-sign': 'The text has the other sign.',
  'no-decimal-mark': 'OCR saw no decimal mark here.',
  'no-time': 'Its time of day is not printed.',
  customer: "It stands as the customer's name.",
  'part-of-longer': 'It is only a part of something longer.',
  'weak-date': "Nothing marks this as the bill's own date.",
  'weak-total': 'Neither a label nor a sum confirms this as the total.',
  'by-sums': 'Its label is not known. It was chosen by the sums.',
  unread: 'Some of the text could not be read.',
  'no-seller': "No line could be told to be the seller's name.",
  'zero-total': 'It is zero, as is the balance of a bill that was paid.',
  'maybe-payment': 'Its minus may be that of a payment, and not of a refund.',
  'below-subtotal': 'It is less than the subtotal.',
  'not-what-was-paid': 'The payment less the change comes to another amount.',
  'no-cents': 'It has no cents, while other amounts do.',
  'not-below-total': 'It is no less than the total.',
  'weak-seller': "Nothing marks this line as the seller's name.",
};

export type Doubt =
  | { kind: keyof typeof PLAIN }
  | { kind: 'other-reading' | 'ambiguous'; text: string; readings: string[] }
  /** `labelled` is the line that has the field's own label. */
  | { kind: 'other-label'; label: string; labelled?: string }
  | { kind: 'differs' | 'rival' | 'one-of-several'; text: string }
  /** A null, while `text` is a line that may hold the value. */
  | { kind: 'omitted' | 'maybe-omitted'; text: string }
  /** The built-in model `said` one value, and the rules chose `text`. */
  | { kind: 'disputed'; said: string; text: string };

export function doubtText(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'other-reading':
      return `${doubt.text} is ${doubt.readings[0]} here.`;
    case 'ambiguous':
      return `${doubt.text} may be ${doubt.readings.join(' or ')}.`;
    case 'other-label': {
      const where = doubt.label ? `It stands under "${doubt.label}"` : 'It has no label';
      return doubt.labelled === undefined ? `${where}.` : `${where}, while the text also has "${doubt.labelled}".`;
    }
    case 'differs':
      return `The text has "${doubt.text}".`;
    case 'rival':
      return `It might also be "${doubt.text}".`;
    case 'one-of-several':
      return `It is one of several such lines. Another has "${doubt.text}".`;
    case 'omitted':
      return `It is null, but the text has "${doubt.text}".`;
    case 'maybe-omitted':
      return `It is null, but might be in "${doubt.text}".`;
    case 'disputed':
      return `The model read "${doubt.said}", and the rules "${doubt.text}".`;
    default:
      return PLAIN[doubt.kind];
  }
}
