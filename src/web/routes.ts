// The page's API: a client of the agents, like the commands.

import { type Context, Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { AgentFolder } from '../agent/folder.ts';
import { startAgent } from '../agent/lifecycle.ts';
import { restartAgent } from '../agent/restart.ts';
import { parseJson } from '../base/text.ts';
import { createAgent } from '../manage/agents.ts';
import { ConversationsReader } from '../manage/conversations-reader.ts';
import { Region } from '../media/selection.ts';
import type { Source } from '../media/source.ts';
import { AgentClient } from '../transport/client/client.ts';
import type { ConversationsClient } from '../transport/client/conversations.ts';
import type { PageEvent, TurnSteps } from './api.ts';
import { deliveryRoutes } from './deliveries.ts';
import { follow } from './follow.ts';
import { grantRefused } from './grant.ts';
import { maskedCopyOf, masksOf } from './masks.ts';
import { messageIn } from './message.ts';
import { Originals } from './originals.ts';
import { overview } from './overview.ts';
import { requirePerson } from './person.ts';
import { factsOf, originalOf, sentOf } from './pictures.ts';
import { wordedForPage } from './remedy.ts';
import { setupRoutes } from './setup.ts';
import { switchModel } from './switch-model.ts';
import { tableRoutes } from './table/routes.ts';
import { watchRoutes } from './watches.ts';

interface OfAgent {
  Variables: { folder: AgentFolder; conversations: ConversationsClient };
}

const MAX_CONVERSATIONS = 200;
const SHA256 = ':sha256{[0-9a-f]{64}}';
const NewAgent = z.object({ name: z.string(), model: z.string().optional() });
const Count = z.coerce.number().int().positive().optional().catch(undefined);
const Moment = z.coerce.number().min(0).optional().catch(undefined);
const Box = z.string().transform(parseJson).pipe(Region).optional().catch(undefined);
const Numbers = z.object({ page: Count, at: Moment, region: Box, edge: Count, offset: Count, limit: Count });

export function apiRoutes(): Hono {
  const originals = new Originals();
  const agent = new Hono<OfAgent>()
    .use((c, next) => {
      c.set('folder', AgentFolder.existing(c.req.param('name') ?? ''));
      c.set('conversations', new ConversationsReader(c.var.folder));
      return next();
    })
    .post('/start', async (c) => c.json(await startAgent(c.var.folder)))
    .post('/restart', async (c) => {
      await restartAgent(c.var.folder);
      return c.json(await overview());
    })
    .post('/model', async (c) => {
      requirePerson(c, "change an agent's model", 'mur agent set-model');
      await switchModel(c.var.folder, c.req.query('key') ?? '');
      return c.json(await overview());
    })
    .route('/', conversationRoutes(originals))
    .route('/', watchRoutes(originals))
    .route('/turns', turnRoutes(originals))
    .route('/tables', tableRoutes(originals))
    .route('/', pictureRoutes(originals))
    .onError((error, c) => {
      throw wordedForPage(error, c.req.param('name') ?? '');
    });

  return new Hono()
    .route('/', deliveryRoutes())
    .get('/agents', async (c) => c.json(await overview()))
    .post('/agents', async (c) => {
      const { name, model } = NewAgent.parse(await c.req.json());
      createAgent(name.trim(), model || undefined);
      return c.json(await overview());
    })
    .route('/setup', setupRoutes())
    .route('/agents/:name', agent);
}

function conversationRoutes(originals: Originals): Hono<OfAgent> {
  return new Hono<OfAgent>()
    .get('/conversations', async (c) => {
      const { conversations } = await c.var.conversations.list({ limit: MAX_CONVERSATIONS });
      return c.json(conversations);
    })
    .get('/history', async (c) => {
      const { offset, limit = MAX_CONVERSATIONS } = numbersOf(c);
      return c.json(await c.var.conversations.list({ words: c.req.query('words'), offset, limit }));
    })
    .get('/thread', async (c) =>
      c.json(await c.var.conversations.thread(c.req.query('context') ?? '', numbersOf(c).limit)),
    )
    .post('/stop', async (c) => {
      await c.var.conversations.stop(c.req.query('context') ?? '');
      return c.json({});
    })
    .post('/unlock', async (c) => {
      const password = await c.req.text();
      await c.var.conversations.unlock(c.req.query('context') ?? '', password);
      originals.unlock(password);
      return c.json({});
    })
    .post('/forget', async (c) => {
      await c.var.conversations.forget(c.req.query('context') ?? '');
      originals.clear();
      return c.json({});
    });
}

function turnRoutes(originals: Originals): Hono<OfAgent> {
  return new Hono<OfAgent>()
    .get('/', async (c) => c.json(await c.var.conversations.turns(c.req.query('context') ?? '', numbersOf(c).limit)))
    .post('/', async (c) => {
      const { folder, conversations } = c.var;
      const id = await new AgentClient(folder).begin(
        await messageIn(await c.req.formData(), { conversations, originals }),
      );
      // Without its steps even if it has ended, so that the caller follows it.
      return c.json<TurnSteps>({ id, asked: (await conversations.turn(id)).asked });
    })
    .post('/:id/cancel', async (c) => {
      await new AgentClient(c.var.folder).cancel(c.req.param('id'));
      return c.json({});
    })
    .post('/:id/grant', async (c) => {
      requirePerson(c, 'grant', 'mur agent perm');
      await grantRefused(c.var.folder, c.req.param('id'), c.req.query('path') ?? '');
      return c.json({});
    })
    .get('/:id/events', (c) =>
      streamSSE(c, async (sse) => {
        let written = Promise.resolve();
        const send = (event: PageEvent): void => {
          written = written.then(() => sse.writeSSE({ data: JSON.stringify(event) }));
        };
        await follow(c.var.folder, c.req.param('id'), send, c.req.raw.signal);
        await written;
      }),
    );
}

function pictureRoutes(originals: Originals): Hono<OfAgent> {
  const sourceOf = (c: Context<OfAgent>): Promise<Source> =>
    originals.get(c.req.param('sha256') ?? '', c.var.conversations);
  return new Hono<OfAgent>()
    .get(`/sent/${SHA256}`, async (c) => sentOf(await c.var.conversations.picture(c.req.param('sha256'))))
    .post('/originals', async (c) => c.json(await originals.upload(Buffer.from(await c.req.arrayBuffer()))))
    .get(`/originals/${SHA256}`, async (c) => originalOf(await sourceOf(c), numbersOf(c)))
    .get(`/originals/${SHA256}/masks`, async (c) => masksOf(await sourceOf(c), c.req.raw.signal))
    .post(`/originals/${SHA256}/masked`, async (c) => maskedCopyOf(await sourceOf(c), await c.req.json()))
    .get(`/originals/${SHA256}/attached`, async (c) => c.json(await originals.attachedTo(c.req.param('sha256'))))
    .get(`/originals/${SHA256}/facts`, async (c) => c.json(await factsOf(await sourceOf(c), numbersOf(c))));
}

function numbersOf(c: Context): z.infer<typeof Numbers> {
  return Numbers.parse(c.req.query());
}
