// The page's routes for the timeline, and for adding a watch.
import { Hono } from 'hono';
import * as z from 'zod';
import type { AgentFolder } from '../agent/folder.ts';
import { restartAgent } from '../agent/restart.ts';
import { MurError } from '../base/errors.ts';
import type { ConversationsClient } from '../transport/client/conversations.ts';
import { isReference } from '../watch/triggers/index.ts';
import type { NewWatch } from './api.ts';
import type { Originals } from './originals.ts';
import { requirePerson } from './person.ts';

interface OfAgent {
  Variables: { folder: AgentFolder; conversations: ConversationsClient };
}

const text = z.string().optional();
/** It has no `run`: nothing from a browser becomes a command. */
const Written: z.ZodType<NewWatch> = z.object({
  id: z.string(),
  source: z.string(),
  ask: z.string(),
  fields: text,
  when: text,
  region: text,
  ntfy: text,
  out: text,
});
const COMMAND = 'mur agent watch add';

export function watchRoutes(originals: Originals): Hono<OfAgent> {
  const watches = (): Promise<typeof import('../manage/watches.ts')> => import('../manage/watches.ts');
  return new Hono<OfAgent>()
    .get('/timeline', async (c) => c.json(await c.var.conversations.timeline(c.req.query())))
    .post('/watches/preview', async (c) => {
      requirePerson(c, 'look at a camera', COMMAND);
      return c.json(await originals.upload(await (await watches()).previewOf(plain(await c.req.text()))));
    })
    .post('/watches', async (c) => {
      requirePerson(c, 'add a watch', COMMAND);
      const written = Written.parse(await c.req.json());
      await (await watches()).addWatch(c.var.folder, { ...written, source: plain(written.source) });
      await restartAgent(c.var.folder);
      return c.json({});
    });
}

/** A reference such as `cmd:…` would be a command too. */
function plain(source: string): string {
  if (!isReference(source.trim())) return source;
  throw new MurError('usage', "The page takes no secret's reference.", `Use \`${COMMAND}\`.`);
}
