import { mkdir, mkdtemp, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const PREFIX = 'unfinished-';

/** Makes `target` appear whole or not at all. The caller holds the cache's lock. */
export async function buildFolder(target: string, fill: (folder: string) => Promise<void>): Promise<void> {
  const parent = dirname(target);
  await mkdir(parent, { recursive: true });
  for (const name of await readdir(parent)) if (name.startsWith(PREFIX)) await discard(join(parent, name));

  // A new name each time, because a killed pull's child process may still be writing to the old one.
  const folder = await mkdtemp(join(parent, PREFIX));
  try {
    await fill(folder);
    await flush(folder);
    await rename(folder, target);
  } finally {
    await discard(folder);
  }
}

export async function removeSiblings(kept: string): Promise<void> {
  const parent = dirname(kept);
  for (const name of await readdir(parent)) if (name !== basename(kept)) await discard(join(parent, name));
}

/** Without this, a power cut soon after the rename could leave the weights empty. */
async function flush(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const file = await open(join(folder, name));
    await file.sync().finally(() => file.close());
  }
}

/** What cannot be removed now is removed by the next pull. */
async function discard(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(() => {});
}
