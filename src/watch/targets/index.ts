// Where a watch's events go. Each target is named as its key in the profile, and throws when it fails.
import type { Agent } from '../../agent/agent.ts';
import type { Delivery } from '../../agent/store/watch-state.ts';
import type { TimelineItem } from '../../agent/timeline-item.ts';
import type { WatchEntry } from '../../agent/watch-entry.ts';
import { runCommand } from './command.ts';
import { publish } from './ntfy.ts';
import { post } from './post.ts';

export interface Target {
  name: string;
  /** How many deliveries `send` takes. */
  atOnce: number;
  send(deliveries: Delivery[]): Promise<void>;
}

type Notifier = (address: string, item: TimelineItem, agent: Agent) => Promise<void>;

const NOTIFIERS = {
  notify: (url, item) => post(new URL(url), { 'content-type': 'application/json' }, Buffer.from(JSON.stringify(item))),
  ntfy: publish,
  run: runCommand,
} satisfies Record<string, Notifier>;

export const SHEET = 'out';
/** The sheet is read and written once for all of them. */
const ROWS_AT_ONCE = 200;

export function notifiersOf(entry: WatchEntry): (keyof typeof NOTIFIERS)[] {
  return (Object.keys(NOTIFIERS) as (keyof typeof NOTIFIERS)[]).filter((name) => entry[name]);
}

export function targetsOf(entry: WatchEntry, agent: Agent): Target[] {
  const notifiers = notifiersOf(entry).map(
    (name): Target => ({
      name,
      atOnce: 1,
      async send([delivery]) {
        // An event that has been deleted meanwhile is not told of.
        const item = agent.conversations.timeline.get(delivery?.item ?? '');
        if (item) await NOTIFIERS[name](entry[name] ?? '', item, agent);
      },
    }),
  );
  const send: Target['send'] = async (rows) => (await import('./sheet.ts')).addRows(entry, rows, agent);
  return entry.out ? [...notifiers, { name: SHEET, atOnce: ROWS_AT_ONCE, send }] : notifiers;
}
