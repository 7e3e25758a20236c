// The page's routes for tables: changing one, and downloading it.

import { Hono } from 'hono';
import * as z from 'zod';
import { parseJson } from '../../base/text.ts';
import type { ConversationsClient } from '../../transport/client/conversations.ts';
import { TableRequests } from '../../transport/owner-requests.ts';
import type { SheetQuery } from '../api.ts';
import { tablePartsIn } from '../message.ts';
import type { Originals } from '../originals.ts';

interface OfAgent {
  Variables: { conversations: ConversationsClient };
}

const Action = z.keyof(z.object(TableRequests));
const Sheet: z.ZodType<SheetQuery> = z.object({
  context: z.string(),
  limit: z.coerce.number().int().positive(),
  table: z.string(),
  kind: z.enum(['csv', 'xlsx']),
  list: z.string().optional(),
});

export function tableRoutes(originals: Originals): Hono<OfAgent> {
  return new Hono<OfAgent>()
    .get('/sheet', async (c) => {
      const query = Sheet.parse(c.req.query());
      const thread = await c.var.conversations.thread(query.context, query.limit);
      return (await import('./sheet.ts')).sheetOf(thread, query);
    })
    .post('/:action', async (c) => {
      const [action, form] = [Action.parse(c.req.param('action')), await c.req.formData()];
      const { conversations } = c.var;
      const given = z.looseObject({}).parse(parseJson(String(form.get('request'))));
      const request = TableRequests[action].parse({
        ...given,
        ...(await tablePartsIn(form, { conversations, originals })),
      });
      await conversations.changeTable(action, request);
      return c.json({});
    });
}
