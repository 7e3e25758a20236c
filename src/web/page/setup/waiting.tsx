import type { JSX } from 'preact';
import { cancelSetup, type Work } from '../state/setup.ts';
import { Download } from '../widgets/download.tsx';

export function Waiting({ work }: { work: Work }): JSX.Element {
  return (
    <>
      {work.type === 'progress' ? (
        <Download progress={work} />
      ) : (
        <p class="waiting" role="status">
          {wordsFor(work)}
        </p>
      )}
      {work.type !== 'finding' && work.type !== 'switching' && (
        <button type="button" class="framed" onClick={cancelSetup}>
          Cancel
        </button>
      )}
    </>
  );
}

function wordsFor(work: Exclude<Work, { type: 'progress' }>): string {
  switch (work.type) {
    case 'finding':
      return 'Looking for models…';
    case 'starting':
      return 'Asking its server…';
    case 'checking':
      return `Showing ${work.model} a test picture. A model that has to load may take a minute…`;
    case 'switching':
      return `It sees. Restarting ${work.agent} with ${work.key}, once its running turns have ended…`;
  }
}
