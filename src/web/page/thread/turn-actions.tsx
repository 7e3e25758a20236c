import type { JSX } from 'preact';
import { grantablePath } from '../../../turn/report/grantable.ts';
import { focusMessage } from '../composer/focus.ts';
import { askAgain, edit, grantAndAskAgain } from '../state/asking.ts';
import { agentName } from '../state/route.ts';
import { lastId, type ThreadTurn } from '../state/thread.ts';
import { CopyButton } from '../widgets/copy-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { AskStronger } from './ask-stronger.tsx';
import { PasswordForm } from './password-form.tsx';

export function TurnActions({ turn }: { turn: ThreadTurn }): JSX.Element {
  const answer = turn.steps.findLast((step) => step.type === 'text')?.text;
  const refused = new Set(turn.steps.flatMap((step) => grantablePath(step, agentName.value) ?? []));
  const then = (action: () => unknown) => (): void => {
    focusMessage();
    action();
  };
  return (
    <>
      {[...refused].map((path) => (
        <div key={path} class="grant">
          <Icon name="lock" />
          <p>
            Let {agentName.value} read <code>{path}</code> from now on?
          </p>
          <button type="button" class="primary" onClick={then(() => grantAndAskAgain(turn, path))}>
            Allow and ask again
          </button>
        </div>
      ))}
      {turn.id === lastId.value && <PasswordForm turns={[turn]} />}
      <AskStronger turns={[turn]} />
      <div class="actions" data-last={turn.id === lastId.value}>
        {answer && <CopyButton label="Copy the answer" text={answer} />}
        <IconButton class="small" icon="retry" label="Retry" onClick={then(() => askAgain(turn))} />
        <IconButton class="small" icon="edit" label="Edit the question" onClick={then(() => edit(turn))} />
      </div>
    </>
  );
}
