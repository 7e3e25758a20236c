import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { getTimeline } from '../server/watch-calls.ts';
import { agent } from '../state/agents.ts';
import { agentName } from '../state/route.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Failure } from '../widgets/failure.tsx';
import { Icon } from '../widgets/icon.tsx';
import { useLoaded } from '../widgets/use-loaded.ts';
import { AddWatch } from './add-watch.tsx';
import { Item } from './item.tsx';

const PAGE_SIZE = 50;

/** What the agent's watches saw, the newest first, and when they were not watching. */
export function Timeline(): JSX.Element {
  const [isAdding, setAdding] = useState(false);
  return (
    <Dialog title={isAdding ? 'Add a watch' : 'Timeline'} size="full">
      <div class="timeline">
        {isAdding ? <AddWatch onDone={() => setAdding(false)} /> : <Items onAdd={() => setAdding(true)} />}
      </div>
    </Dialog>
  );
}

function Items({ onAdd }: { onAdd(): void }): JSX.Element {
  const [watch, setWatch] = useState('');
  const [words, setWords] = useState('');
  const [limit, setLimit] = useState(PAGE_SIZE);
  // Loading starts an agent, so one that has been stopped is left alone.
  const now = agent.value?.revision;
  const [revision, setRevision] = useState(now);
  useEffect(() => void (now && setRevision(now)), [now]);
  const { value, fault } = useLoaded(
    async () => ({ ...(await getTimeline(agentName.value, { watch, words, limit })), words }),
    [watch, words, limit, revision],
  );
  const { items = [], watches = [], hasEarlier = false } = value ?? {};
  const faults = watches.flatMap(({ id, faults }) => faults.map((text) => `${id}: ${text}`));
  const stopped = value && !now && revision ? 'The agent has stopped, and watches nothing.' : '';
  return (
    <>
      <div class="row">
        <select aria-label="Watch" value={watch} onChange={(event) => setWatch(event.currentTarget.value)}>
          <option value="">All watches</option>
          {[...watches.map(({ id }) => id), 'webhook'].map((id) => (
            <option key={id}>{id}</option>
          ))}
        </select>
        <input
          type="search"
          aria-label="Search events"
          placeholder="Search"
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
        />
        <button type="button" class="framed" onClick={onAdd}>
          <Icon name="plus" />
          Add a watch
        </button>
      </div>
      <Failure text={fault || stopped || faults.join('\n')} />
      <p class="muted" role="status">
        {value &&
          !items.some(({ kind }) => kind === 'event') &&
          (value.words ? 'No event has those words.' : 'No events yet.')}
      </p>
      <ol>
        {items.toReversed().map((item) => (
          <Item key={item.id} item={item} />
        ))}
      </ol>
      {hasEarlier && (
        <button type="button" class="framed" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show earlier
        </button>
      )}
    </>
  );
}
