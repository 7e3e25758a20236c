// An agent's conversations and pictures, for the chat and the page. They are served on its socket, and never on TCP.

import { Hono } from 'hono';
import * as z from 'zod';
import type { Agent } from '../agent/agent.ts';
import { cancel } from '../agent/table-actions.ts';
import { failureOf, MurError } from '../base/errors.ts';
import { parseJson } from '../base/text.ts';
import { Unshowable } from '../image/unshowable.ts';
import { inMemory } from '../media/read.ts';
import { Password } from './a2a/message.ts';
import type { Call, Caller } from './caller.ts';
import type { ConversationList, QuestionList, TurnList } from './owner-api.ts';
import { tableRoutes } from './owner-tables.ts';
import { threadOf, withSteps } from './owner-thread.ts';
import { withBody } from './request-body.ts';

const Limit = z.coerce.number().int().positive().optional();
const Unlock = z.object({ password: Password });
const Offset = z.coerce.number().int().nonnegative().catch(0);

export function ownerRoutes(agent: Agent): Hono<Caller> {
  const { conversations } = agent;
  return (
    new Hono<Caller>()
      .get('/conversations', (c) => {
        const { words, offset } = c.req.query();
        return c.json<ConversationList>(
          conversations.summaries({ words, offset: Offset.parse(offset), limit: limitOf(c), withPosts: false }),
        );
      })
      .post('/forget', (c) => {
        const contextId = c.req.query('context') ?? '';
        if (conversations.list({ contextId, state: 'working' }, 0, 0).total) {
          throw new MurError('usage', 'A turn of this conversation is running.', 'Stop it, or wait for its answer.');
        }
        conversations.cleanup.conversation(contextId);
        agent.unlocked.forget(contextId);
        return c.json({});
      })
      .post('/unlock', (c) =>
        withBody(c.env.incoming, async (body) => {
          const { data } = Unlock.safeParse(parseJson(String(body)));
          if (!data) throw new MurError('usage', 'The password is empty, or too long.');
          agent.unlocked.add(c.req.query('context') ?? '', [data.password]);
          return c.json({});
        }),
      )
      // This route grants nothing: it only applies the paths that the profile already has.
      .post('/reload-paths', async (c) => {
        await agent.reloadPaths();
        return c.json({});
      })
      .get('/questions', (c) => {
        const turns = conversations.latest(limitOf(c));
        return c.json<QuestionList>({
          questions: turns.map(({ contextId, asked }) => ({ contextId, asked: asked.parts })),
        });
      })
      .get('/turns', (c) => {
        const turns = conversations.turns(c.req.query('context') ?? '', limitOf(c));
        return c.json<TurnList>({ turns: turns.map(withSteps) });
      })
      .get('/thread', (c) => c.json(threadOf(conversations, c.req.query('context') ?? '', limitOf(c))))
      .post('/stop', async (c) => {
        await cancel(agent.liveTurns.filter(({ turn }) => turn.contextId === c.req.query('context')));
        return c.json({});
      })
      .route('/', tableRoutes(agent))
      .get('/turns/:id', (c) => {
        const turn = conversations.get(c.req.param('id'));
        if (!turn) throw new MurError('unknown-conversation', 'The conversation has been deleted.');
        return c.json(withSteps(turn));
      })
      .get(
        '/pictures/:sha256{[0-9a-f]{64}}',
        async (c) => new Response(await inMemory(await agent.picture(c.req.param('sha256')))),
      )
      .onError((error, c) => {
        if (error instanceof Unshowable)
          return c.json({ error: { code: 'image-withheld', message: error.message } }, 404);
        const failure = failureOf(error);
        return c.json({ error: failure }, failure.code === 'usage' ? 400 : error instanceof MurError ? 404 : 500);
      })
  );
}

function limitOf(c: Call): number | undefined {
  const limit = Limit.safeParse(c.req.query('limit'));
  if (!limit.success) throw new MurError('usage', 'limit must be a whole number from 1.');
  return limit.data;
}
