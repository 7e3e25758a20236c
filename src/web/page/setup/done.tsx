import type { JSX } from 'preact';
import type { Chosen } from '../../api.ts';
import { agent } from '../state/agents.ts';
import { closeOverlay } from '../state/route.ts';
import { Icon } from '../widgets/icon.tsx';

export function Done({ chosen: { key, proof, toolImages, toRestart } }: { chosen: Chosen }): JSX.Element {
  const name = agent.value?.name;
  const others = toRestart.filter((other) => other !== name);
  return (
    <>
      <div role="status">
        {proof && (
          <p class="fate">
            <Icon name="check" />
            It sees. {proof.userTurn.detail}
          </p>
        )}
        <p>
          <strong>{key}</strong> is the default now{name && `, and ${name} uses it`}.
        </p>
      </div>
      {toolImages === 'text' && (
        <p class="notice">It missed a picture that a tool opened, so attach pictures, and do not name their paths.</p>
      )}
      {others.length > 0 && <small>These follow when you restart them: {others.join(', ')}.</small>}
      <button type="button" class="primary" onClick={closeOverlay}>
        Done
      </button>
    </>
  );
}
