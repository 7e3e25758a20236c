import type { JSX } from 'preact';

/** What the built-in model said when it was unsure. Folded, and never drawn like an answer. */
export function Guess({ text }: { text: string }): JSX.Element {
  return (
    <details class="guess">
      <summary>Show its guess</summary>
      <div class="quoted">
        <small class="note">A guess, likely to be wrong</small>
        <p dir="auto">{text}</p>
      </div>
    </details>
  );
}
