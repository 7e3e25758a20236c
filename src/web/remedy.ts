import { MurError } from '../base/errors.ts';
import { SAME_COMMAND_AGAIN } from '../models/config/secrets.ts';

/** The person at the page has run no command that could be run again, and the page has no need of a restart. */
export function wordedForPage(error: Error, agent: string): Error {
  if (!(error instanceof MurError) || error.code !== 'missing-secret') return error;
  const remedy = `\`mur agent restart ${agent}\` in the same terminal. This page goes on by itself.`;
  return new MurError(error.code, error.message.replace(SAME_COMMAND_AGAIN, remedy));
}
