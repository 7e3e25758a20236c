import type { JSX } from 'preact';
import { FIND_A_STRONGER_ONE } from '../../../turn/decline/reasons.ts';
import { Guess } from '../widgets/guess.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Prose } from '../widgets/prose.tsx';

/** mur's words in place of an answer. It is no error, so it has no alarm's colour. */
export function Declined({ text, guess }: { text: string; guess?: string }): JSX.Element {
  return (
    <div class="declined">
      <Icon name="unsure" />
      <div>
        <p>
          {/* The turn has a button in place of the command. */}
          <Prose text={text.replace(FIND_A_STRONGER_ONE, '').trim()} />
        </p>
        {guess && <Guess text={guess} />}
      </div>
    </div>
  );
}
