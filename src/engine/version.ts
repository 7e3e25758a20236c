// Tells the engine that this mur would start from one that was running before an upgrade.
import { writeFileSync } from 'node:fs';
import { homePath } from '../base/home.ts';
import { readTextFile } from '../base/text.ts';

/** Raise this whenever the engine's requests or answers change. */
const VERSION = 6;

const stampPath = (): string => homePath('engine.version');

/** In the engine, before it listens. */
export function stampVersion(): void {
  writeFileSync(stampPath(), `${process.pid} ${VERSION}`);
}

export function isOfThisVersion(pid: number | undefined): boolean {
  return readTextFile(stampPath()) === `${pid} ${VERSION}`;
}
