// A file argument, where - is stdin.
import { MurError } from '../base/errors.ts';
import type { Input } from '../media/image-loader.ts';
import { openPath } from '../media/open-path.ts';
import { contentOfStream } from '../media/read.ts';

export function inputOf(file: string): Input {
  return () => (file === '-' ? contentOfStream(process.stdin) : openPath(file));
}

export function refuseStdinTwice(files: string[]): void {
  if (files.indexOf('-') === files.lastIndexOf('-')) return;
  throw new MurError('usage', 'stdin can be read only once.', 'Give - once.');
}
