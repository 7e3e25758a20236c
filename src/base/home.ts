import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** A path under `$MUR_HOME`. Nothing is created. */
export function homePath(...parts: string[]): string {
  return resolve(process.env.MUR_HOME || join(homedir(), '.mur'), ...parts);
}

/** A path under `$MUR_CACHE`, which holds only what can be downloaded again. */
export function cachePath(...parts: string[]): string {
  const caches = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(process.env.MUR_CACHE || join(caches, 'mur'), ...parts);
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function ensureHome(): void {
  makePrivateFolder(homePath('artifacts'));
}

export function expandTilde(path: string): string {
  return path === '~' || path.startsWith('~/') ? join(homedir(), path.slice(1)) : path;
}
