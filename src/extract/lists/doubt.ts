// What speaks against a list or one of its values, and its words in the `detail` of the evidence.

export type ListDoubt =
  | { kind: 'other-row' | 'repeated-row'; row: string }
  | { kind: 'other-column'; heading: string }
  | { kind: 'filled-cell'; text: string }
  | { kind: 'wrong-sum'; sum: number; printed: number }
  | { kind: 'unjoined-rows'; page: number }
  | { kind: 'missing-rows'; count: number; first: string };

export function listDoubtText(doubt: ListDoubt): string {
  switch (doubt.kind) {
    case 'other-row':
      return `It is not on the row of "${doubt.row}".`;
    case 'repeated-row':
      return `An earlier row already stands for this "${doubt.row}".`;
    case 'other-column':
      return `It stands under "${doubt.heading}".`;
    case 'filled-cell':
      return `Its row has "${doubt.text}" there.`;
    case 'wrong-sum':
      return `Its amounts add up to ${doubt.sum.toFixed(2)}, but the document has ${doubt.printed.toFixed(2)}.`;
    case 'unjoined-rows':
      return `Its table seems to go on in other columns on page ${doubt.page}, so rows may be missing or mixed up.`;
    case 'missing-rows':
      return `It lacks the row "${doubt.first}"${doubt.count > 1 ? `, and ${doubt.count - 1} more` : ''}.`;
  }
}
