// The turns of the open conversation, kept up while they run.
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { advanced, concluded, type Step } from '../../turn/report/steps.ts';
import type { PageEvent, TurnSteps } from '../api.ts';
import type { Place } from './place.ts';
import { beginTurn, followTurn, getTurns } from './server.ts';

export interface LiveTurn extends TurnSteps {
  steps: Step[];
  running: boolean;
  download?: Extract<Progress, { type: 'progress' }>;
}

interface Turns {
  /** `undefined` until they have loaded. */
  turns?: LiveTurn[];
  fault: string;
  /** Gives `false` when the message did not get through. */
  send(text: string, files: File[]): Promise<boolean>;
}

export function useTurns({ agent, context }: Place, onChange: () => void): Turns {
  const [turns, setTurns] = useState<LiveTurn[]>();
  const [fault, setFault] = useState('');
  const complain = (error: unknown): false => {
    setFault(messageOf(error));
    return false;
  };
  useEffect(() => void getTurns(agent, context).then((all) => setTurns(all.map(liveOf)), complain), []);

  // The turns of a conversation run in order, so only the first that is running has anything to say.
  const runningId = turns?.find(({ running }) => running)?.id;
  useEffect(() => {
    if (!runningId) return undefined;
    return followTurn(agent, runningId, (event) => {
      setTurns((all) => all?.map((turn) => (turn.id === runningId ? after(turn, event) : turn)));
    });
  }, [runningId]);

  const send: Turns['send'] = (text, files) => {
    setFault('');
    return beginTurn(agent, context, text, files).then(async (turn) => {
      // Another tab may have added turns, which the model has seen too.
      const stored = await getTurns(agent, context).catch(() => []);
      const earlier = stored.slice(
        0,
        stored.findIndex(({ id }) => id === turn.id),
      );
      setTurns((all = []) => {
        const unseen = earlier.filter(({ id }) => !all.some((known) => known.id === id));
        return [...all, ...unseen.map(liveOf), liveOf(turn)];
      });
      onChange();
      return true;
    }, complain);
  };
  return { turns, fault, send };
}

function liveOf(turn: TurnSteps): LiveTurn {
  return { ...turn, steps: turn.steps ?? [], running: !turn.steps };
}

function after(turn: LiveTurn, event: PageEvent): LiveTurn {
  if (event.type === 'end') return { ...turn, steps: concluded(turn.steps, event.steps), running: false };
  if (event.type === 'lost') {
    return { ...turn, steps: [...turn.steps, { type: 'failure', text: event.text, canceled: false }], running: false };
  }
  const download = event.type === 'progress' && event.done < event.total ? event : undefined;
  return { ...turn, steps: advanced(turn.steps, event), download };
}
