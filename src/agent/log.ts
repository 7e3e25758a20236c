import { appendFileSync, copyFileSync, statSync, truncateSync } from 'node:fs';

const MAX_LOG_BYTES = 5_000_000;

export type Log = (line: string) => void;

/** A log that keeps one older file, `PATH.1`. With `echo`, lines go to stderr too. */
export function openLog(path: string, echo: boolean): Log {
  return (line) => {
    const entry = `${new Date().toISOString()} ${line.replace(/\p{Cc}+/gu, ' ')}\n`;
    if (echo) process.stderr.write(entry);
    try {
      appendFileSync(path, entry, { mode: 0o600 });
      if (statSync(path).size < MAX_LOG_BYTES) return;
      // Copied and not renamed, since the process's own stderr stays open on this file.
      copyFileSync(path, `${path}.1`);
      truncateSync(path);
    } catch {
      // A full disk is no reason to fail a turn.
    }
  };
}
