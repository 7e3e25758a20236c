import type { JSX } from 'preact';
import { Prose } from './prose.tsx';

/** Nothing, without a text. */
export function Failure({ text }: { text?: string }): JSX.Element | null {
  return text ? (
    <p class="failure" role="alert">
      <Prose text={text} />
    </p>
  ) : null;
}
