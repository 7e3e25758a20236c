// Locks between processes. They are SQLite's file locks, which the kernel drops when the holder dies,
// so `kill -9` leaves nothing stale. Node has no flock of its own.
import { existsSync } from 'node:fs';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { MurError } from './errors.ts';

const SQLITE_BUSY = 5;
/** How long `tryLock` waits: long enough to outlast another process's `isLocked`. */
const PATIENCE_MS = 100;

export interface Lock {
  release(): void;
}

/** Keeps held locks from the garbage collector, which would close them. */
const held = new Set<unknown>();

function open(path: string, timeout: number): DatabaseSyncInstance {
  try {
    return new DatabaseSync(path, { timeout });
  } catch {
    // SQLite's own words name neither the file nor the cause.
    throw new MurError('bad-config', `Cannot write ${path}.`, 'Check the owner and permissions of it and its folder.');
  }
}

function attempt(path: string, statement: string, timeout: number): Lock | undefined {
  const file = open(path, timeout);
  try {
    file.exec(statement);
  } catch (error) {
    file.close();
    if (error instanceof Error && 'sqliteCode' in error && error.sqliteCode === SQLITE_BUSY) return undefined;
    throw error;
  }
  held.add(file);
  return { release: () => held.delete(file) && file.close() };
}

/** Takes the lock, or gives `undefined` when someone holds it. */
export function tryLock(path: string): Lock | undefined {
  return attempt(path, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE', PATIENCE_MS);
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const shared = attempt(path, 'PRAGMA schema_version', 0);
  shared?.release();
  return !shared;
}
