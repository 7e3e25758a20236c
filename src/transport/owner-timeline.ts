// An agent's timeline, for the page.
import { Hono } from 'hono';
import * as z from 'zod';
import type { Agent } from '../agent/agent.ts';
import { imageRefsIn } from '../models/conversation.ts';
import type { Caller } from './caller.ts';
import type { TimelinePage } from './owner-api.ts';

const Query = z.object({
  watch: z.string().min(1).optional().catch(undefined),
  words: z.string().optional(),
  limit: z.coerce.number().int().positive().catch(50),
});

export function timelineRoutes(agent: Agent): Hono<Caller> {
  const { conversations } = agent;
  return new Hono<Caller>().get('/timeline', (c) => {
    const { limit, ...filter } = Query.parse(c.req.query());
    const found = conversations.timeline.list({ ...filter, limit: limit + 1 });
    const items = found.slice(-limit).map((item) => {
      const drawn = imageRefsIn(conversations.get(item.id)?.record?.messages ?? []).filter(
        ({ original }) => original.width,
      );
      return { ...item, pictures: [...new Set(drawn.map(({ sha256 }) => sha256))] };
    });
    return c.json<TimelinePage>({ items, hasEarlier: found.length > limit, watches: agent.status.watches ?? [] });
  });
}
