import { createRequire } from 'node:module';
import { join } from 'node:path';

const load = createRequire(import.meta.url);

/** A file of the installed package, such as `dist/engine.js`. The package finds itself by its own name. */
export function packagePath(...parts: string[]): string {
  return join(load.resolve('mur'), '..', '..', ...parts);
}

export function packageVersion(): string {
  return load(packagePath('package.json')).version;
}
