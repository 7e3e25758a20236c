import type { JSX } from 'preact';

/** mur's own words, in which commands stand between backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split('`').map((piece, i) => (i % 2 ? <code key={piece}>{piece}</code> : piece))}</>;
}
