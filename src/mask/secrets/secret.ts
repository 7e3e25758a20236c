// What the rules take and give. In their text a tab parts two cells, and `WRAP` ends a line that is full.

export type SecretKind = 'private-key' | 'password' | 'key' | 'card' | 'iban' | 'email' | 'phone' | 'text';

export interface Span {
  start: number;
  end: number;
}

export interface Secret extends Span {
  kind: SecretKind;
}

export type Rule = (text: string) => Iterable<Secret>;

/** A line break that may have cut a word in two. Patterns write it as `\v`. */
export const WRAP = '\v';

export function spanOf({ index, 0: matched }: RegExpExecArray): Span {
  return { start: index, end: index + matched.length };
}

/** The text just before a place, in which a label may stand. */
export function lead(text: string, start: number, length = 40): string {
  return text.slice(Math.max(0, start - length), start);
}
