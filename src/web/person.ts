import type { Context } from 'hono';
import { MurError } from '../base/errors.ts';

/** For what widens an agent's reach or moves its pictures elsewhere. `command` does the same in a script. */
export function requirePerson(c: Context, action: string, command: string): void {
  // A browser says this of the page's own requests, and lets no other page say it.
  if (c.req.header('sec-fetch-site') === 'same-origin') return;
  throw new MurError('unauthorized', `Only the person at the page can ${action}.`, `Use \`${command}\`.`);
}
