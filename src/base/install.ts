import { createRequire } from 'node:module';
import { join } from 'node:path';

/** A file of the installed package, such as `dist/engine.js`. The package finds itself by its own name. */
export function packagePath(...parts: string[]): string {
  return join(createRequire(import.meta.url).resolve('mur'), '..', '..', ...parts);
}
