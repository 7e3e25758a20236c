import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import { focusMessage } from '../composer/focus.ts';
import { agent } from '../state/agents.ts';
import { askAllAgain } from '../state/asking.ts';
import { needingStrongerModel } from '../state/declined.ts';
import { openOverlay } from '../state/route.ts';
import { isSending } from '../state/sending.ts';
import type { ThreadTurn } from '../state/thread.ts';

/** Asks the declined ones of these turns again. It opens setup first, unless the agent has another model by now. */
export function AskStronger({ turns }: { turns: ThreadTurn[] }): JSX.Element | null {
  const declined = needingStrongerModel(turns);
  if (!declined.length || !agent.value || turns.some(({ state }) => state === 'running')) return null;
  const { model, caveat: isSmall } = agent.value;
  const which = turns.length > 1 ? ` about ${count(declined.length, 'file')}` : '';
  const onClick = (): void => {
    if (isSending.value) return;
    focusMessage();
    if (isSmall) openOverlay({ kind: 'setup', declined: declined.map(({ id }) => id) });
    else void askAllAgain(declined);
  };
  return (
    <button type="button" class="framed stronger" aria-disabled={isSending.value || undefined} onClick={onClick}>
      Ask {isSmall ? 'a stronger model' : model}
      {which}
    </button>
  );
}
