import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

function rootAbove(folder: string): string {
  return existsSync(join(folder, 'package.json')) || folder === '/' ? folder : rootAbove(dirname(folder));
}

/** A file of the installed package, such as `dist/engine.js`. */
export function packagePath(...parts: string[]): string {
  return join(rootAbove(import.meta.dirname), ...parts);
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
}
