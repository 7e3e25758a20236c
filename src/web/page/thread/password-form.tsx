import type { JSX } from 'preact';
import { count } from '../../../base/format.ts';
import { shortName } from '../../../files/inner-path.ts';
import { lockedFile } from '../../../turn/report/locked.ts';
import { focusMessage } from '../composer/focus.ts';
import { askAllAgain } from '../state/asking.ts';
import { isSending } from '../state/sending.ts';
import type { ThreadTurn } from '../state/thread.ts';
import { Icon } from '../widgets/icon.tsx';

/** Asks for the password of these turns' locked files, if they have any. Only the input ever holds it. */
export function PasswordForm({ turns }: { turns: ThreadTurn[] }): JSX.Element | null {
  const locked = turns.filter(({ steps, state }) => state !== 'running' && steps.some(lockedFile));
  const names = [...new Set(locked.flatMap(({ steps }) => steps.flatMap((step) => lockedFile(step)?.name ?? [])))];
  const [first, second] = names;
  if (!first) return null;
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (isSending.value) return;
    const password = String(new FormData(event.currentTarget).get('password'));
    event.currentTarget.reset();
    focusMessage();
    void askAllAgain(locked, password);
  };
  return (
    <form class="grant password" onSubmit={submit}>
      <Icon name="lock" />
      <label>
        <span>Password for {second ? count(names.length, 'locked PDF') : <bdi>{shortName(first)}</bdi>}</span>
        <input name="password" type="password" required autocomplete="off" />
        <small>It is not stored. The agent forgets it when it stops.</small>
      </label>
      <button type="submit" class="primary" aria-disabled={isSending.value || undefined}>
        Unlock and ask again
      </button>
    </form>
  );
}
