// An unmounted disk or share leaves an empty folder behind, which must not pass for the one that is watched.
import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { TriggerContext } from '../trigger.ts';

/** Throws while a mount that held the folder is gone. It is known by its path, since a device's number can change. */
export function checkMount(folder: string, { hasSeen, markSeen }: Pick<TriggerContext, 'hasSeen' | 'markSeen'>): void {
  let path = realpathSync.native(folder);
  const { dev } = statSync(path);
  for (; path !== dirname(path) && statSync(dirname(path)).dev === dev; path = dirname(path)) {
    if (hasSeen(`mount ${path}`))
      throw new Error(`Nothing is mounted at ${path} any more. Mount it, or remove the watch and add it again.`);
  }
  markSeen(`mount ${path}`);
}
