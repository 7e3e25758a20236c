import { UnsetKey } from '../base/errors.ts';
import { Unshowable } from '../image/unshowable.ts';
import { Locked } from '../media/locked.ts';

const LOCKED = 'The PDF needs a password to be shown. Ask a question about it, and the page asks for that.';

/** The person at the page has run no command that could be run again, and the page has no need of a restart. */
export function wordedForPage(error: Error, agent: string): Error {
  if (error instanceof Locked) return new Unshowable(error.reason, LOCKED);
  if (!(error instanceof UnsetKey)) return error;
  const restart = `\`mur agent restart ${agent}\` in the same terminal. This page goes on by itself.`;
  return new UnsetKey(error.problem, error.variable, restart);
}
