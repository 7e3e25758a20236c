// An agent's watches. This loads only for an agent that has some.
import type { Agent } from '../agent/agent.ts';
import type { Log } from '../agent/log.ts';
import type { WatchEntry } from '../agent/watch-entry.ts';
import { HOUR } from '../base/duration.ts';
import { Watch } from './watch.ts';

/** Starts them all. Gives the function that stops them. */
export function startWatches(agent: Agent, entries: WatchEntry[], log: Log): () => Promise<void> {
  const watches = entries.map((entry) => new Watch(agent, entry, log));
  for (const watch of watches) watch.start();
  agent.watchStatuses = () => watches.map(({ status }) => status);
  // A camera's old events must also go while nothing happens.
  const retention = setInterval(() => agent.forgetOld(), HOUR);
  return async () => {
    clearInterval(retention);
    await Promise.all(watches.map((watch) => watch.stop()));
  };
}
