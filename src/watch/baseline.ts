// What a folder held when its watch was added, which is left alone.
import type { WatchState } from '../agent/store/watch-state.ts';
import type { WatchEntry } from '../agent/watch-entry.ts';
import type { Trigger } from './trigger.ts';
import { shownSource } from './triggers/index.ts';

/** Counts as seen once the baseline is there. */
export function baselineKey({ source }: WatchEntry): string {
  return `baseline ${shownSource(source)}`;
}

export async function recordBaseline(entry: WatchEntry, trigger: Trigger, state: WatchState): Promise<void> {
  const keys = entry.existing ? [] : ((await trigger.existing?.()) ?? []);
  state.atomically(() => {
    state.forgetSeen();
    state.markSeen([...keys, baselineKey(entry)]);
  });
}
