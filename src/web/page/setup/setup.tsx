import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { SetupRequest } from '../../api.ts';
import { agent } from '../state/agents.ts';
import { chooseModel, chosen, facts, findModels, resetSetup, setupFault, work } from '../state/setup.ts';
import type { ThreadTurn } from '../state/thread.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Choices } from './choices.tsx';
import { Done } from './done.tsx';
import { LineForm } from './line-form.tsx';
import { Waiting } from './waiting.tsx';

/** `declined` are the turns to ask again with the new model. */
export function Setup({ declined }: { declined: ThreadTurn[] }): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    void findModels();
    return resetSetup;
  }, []);
  // The button that was pressed goes away, and would take the keyboard's place with it.
  useEffect(() => body.current?.focus(), [Boolean(work.value)]);
  return (
    <Dialog title="Choose a model" size="narrow">
      <div class="setup" ref={body} tabIndex={-1}>
        {chosen.value ? (
          <Done chosen={chosen.value} />
        ) : work.value ? (
          <Waiting work={work.value} />
        ) : (
          <Menu declined={declined} />
        )}
      </div>
    </Dialog>
  );
}

function Menu({ declined }: { declined: ThreadTurn[] }): JSX.Element {
  const name = agent.value?.name;
  const pick = (what: SetupRequest['pick']): void => void chooseModel(what, declined);
  return (
    <>
      <Failure text={setupFault.value} />
      <p class="muted">
        A model that reads a test picture becomes the default{name && `, and ${name} switches to it`}.
        {declined.length > 0 && ' Then your question is asked again.'}
      </p>
      {facts.value && <Choices facts={facts.value} offersBuiltin={!declined.length} onPick={pick} />}
      <details>
        <summary>Another server or model</summary>
        <LineForm label="A server's address" placeholder="http://nas:11434" action="Look there" onSubmit={findModels} />
        {facts.value?.ollama && (
          <LineForm
            label={`A model for Ollama at ${facts.value.ollama.host}`}
            placeholder="gemma3:4b"
            action="Download"
            onSubmit={(model) => pick({ pull: model })}
          />
        )}
      </details>
      <button type="button" class="quiet" onClick={() => findModels()}>
        <Icon name="retry" />
        Look again
      </button>
    </>
  );
}
