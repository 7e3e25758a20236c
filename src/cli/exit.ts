import { setMaxListeners } from 'node:events';
import type { Failure } from '../base/errors.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, withheld: 3, interrupted: 130 } as const;

export function exitCodeFor(error: Failure | undefined): number {
  if (!error) return EXIT.done;
  return error.code === 'usage' ? EXIT.usage : error.code === 'image-withheld' ? EXIT.withheld : EXIT.failed;
}

/** Aborts on the first Ctrl-C, so that work can end tidily. A second one ends the process as usual. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // Each of --jobs listens, and Node would warn of a leak past ten.
  setMaxListeners(0, controller.signal);
  process.once('SIGINT', () => {
    controller.abort();
    process.once('exit', () => {
      process.exitCode = EXIT.interrupted;
    });
  });
  return controller.signal;
}
