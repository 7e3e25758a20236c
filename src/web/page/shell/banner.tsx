import type { JSX } from 'preact';
import { agent, startAgent, startFault } from '../state/agents.ts';
import { listLoader } from '../state/conversations.ts';
import { actionFault, liveFault } from '../state/faults.ts';
import { reload } from '../state/sending.ts';
import { threadLoader } from '../state/thread.ts';
import { IconButton } from '../widgets/icon-button.tsx';
import { Prose } from '../widgets/prose.tsx';

/** One fault at a time, the deepest first, since it is the cause of the others. */
export function Banner(): JSX.Element | null {
  const loadFault = (agent.value && startFault.value) || threadLoader.fault.value || listLoader.fault.value;
  const text = liveFault.value || actionFault.value || loadFault;
  if (!text) return null;
  const dismiss = (): void => {
    actionFault.value = '';
  };
  return (
    <div class="banner">
      <p role="alert">
        <Prose text={text} />
      </p>
      {text === liveFault.value ? (
        <small>Trying again…</small>
      ) : text === loadFault ? (
        <button type="button" class="framed" onClick={() => startAgent().then(reload)}>
          Try again
        </button>
      ) : (
        <IconButton class="small" icon="close" label="Dismiss" onClick={dismiss} />
      )}
    </div>
  );
}
