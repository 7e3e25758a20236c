import type { JSX } from 'preact';
import { grantablePath } from '../../../turn/report/grantable.ts';
import { answerOf } from '../../../turn/report/steps.ts';
import { focusMessage } from '../composer/focus.ts';
import { isGranted } from '../state/agents.ts';
import { askAgain, edit, grantAndAskAgain } from '../state/asking.ts';
import { agentName } from '../state/route.ts';
import { isSending } from '../state/sending.ts';
import { lastId, type ThreadTurn } from '../state/thread.ts';
import { CopyButton } from '../widgets/copy-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { AskStronger } from './ask-stronger.tsx';
import { PasswordForm } from './password-form.tsx';

export function TurnActions({ turn }: { turn: ThreadTurn }): JSX.Element {
  const answer = answerOf(turn);
  const refused = new Set(turn.steps.flatMap((step) => grantablePath(step, agentName.value) ?? []));
  const isLast = turn.id === lastId.value;
  // A grant from the terminal reaches a running agent only through this button, so the last turn keeps it.
  const offered = [...refused].filter((path) => isLast || !isGranted(path));
  const then = (action: () => unknown) => (): void => {
    focusMessage();
    action();
  };
  return (
    <>
      {offered.map((path) => (
        <div key={path} class="grant">
          <Icon name="lock" />
          <p>
            Let {agentName.value} read <code>{path}</code> from now on?
          </p>
          <button
            type="button"
            class="primary"
            aria-disabled={isSending.value || undefined}
            onClick={then(() => grantAndAskAgain(turn, path))}
          >
            Allow and ask again
          </button>
        </div>
      ))}
      {isLast && <PasswordForm turns={[turn]} />}
      <AskStronger turns={[turn]} />
      <div class="actions" data-last={isLast}>
        {answer && <CopyButton label="Copy the answer" text={answer} />}
        <IconButton
          class="small"
          icon="retry"
          label="Retry"
          isOff={isSending.value}
          onClick={then(() => askAgain(turn))}
        />
        <IconButton class="small" icon="edit" label="Edit the question" onClick={then(() => edit(turn))} />
      </div>
    </>
  );
}
