// The page's API: a client of the agents, like the commands.
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { AgentFolder } from '../agent/folder.ts';
import { ownModelOf } from '../agent/profile.ts';
import { failureOf } from '../base/errors.ts';
import { createAgent } from '../manage/agents.ts';
import { Registry } from '../models/config/registry.ts';
import { AgentClient } from '../transport/client/client.ts';
import { ConversationsClient } from '../transport/client/conversations.ts';
import { fileParts, mediaTypeFor } from '../transport/client/file-parts.ts';
import { SMALL_MODEL } from '../turn/report/notice.ts';
import { advanced, type Step } from '../turn/report/steps.ts';
import type { TurnEvent } from '../turn/types.ts';
import type { Overview, PageEvent, TurnSteps } from './api.ts';
import { originalOf, sentOf } from './pictures.ts';

const MAX_CONVERSATIONS = 200;
const NewAgent = z.object({ name: z.string(), model: z.string().optional() });

export function apiRoutes(): Hono {
  const agent = new Hono<{ Variables: { folder: AgentFolder; conversations: ConversationsClient } }>()
    .use((c, next) => {
      c.set('folder', AgentFolder.existing(c.req.param('name') ?? ''));
      c.set('conversations', new ConversationsClient(c.var.folder));
      return next();
    })
    .get('/conversations', async (c) =>
      c.json((await c.var.conversations.list({ limit: MAX_CONVERSATIONS })).conversations),
    )
    .get('/turns', async (c) => c.json(await c.var.conversations.turns(c.req.query('context') ?? '')))
    .post('/turns', async (c) => c.json(await begin(c.var.folder, await c.req.formData())))
    .post('/turns/:id/cancel', async (c) => {
      await new AgentClient(c.var.folder).cancel(c.req.param('id'));
      return c.json({});
    })
    .get('/turns/:id/events', (c) =>
      streamSSE(c, async (sse) => {
        let written = Promise.resolve();
        await follow(c.var.folder, c.req.param('id'), (event) => {
          written = written.then(() => sse.writeSSE({ data: JSON.stringify(event) }));
        });
        await written;
      }),
    )
    .get('/sent/:sha256{[0-9a-f]{64}}', async (c) => sentOf(await c.var.conversations.picture(c.req.param('sha256'))))
    .get('/originals/:sha256{[0-9a-f]{64}}', async (c) => {
      const sha256 = c.req.param('sha256');
      return originalOf(await c.var.conversations.picture(sha256), sha256, Number(c.req.query('page')) || 1);
    });

  return new Hono()
    .get('/agents', async (c) => c.json(await overview()))
    .post('/agents', async (c) => {
      const { name, model } = NewAgent.parse(await c.req.json());
      createAgent(name.trim(), model || undefined);
      return c.json(await overview());
    })
    .route('/agents/:name', agent);
}

async function overview(): Promise<Overview> {
  const { entries, defaultKey } = new Registry();
  const agents = AgentFolder.all().map(async (folder) => {
    const model = (await new AgentClient(folder).status())?.model ?? ownModelOf(folder) ?? defaultKey;
    return {
      name: folder.name,
      model,
      caveat: entries.get(model)?.provider === 'embedded' ? SMALL_MODEL : undefined,
    };
  });
  return { agents: await Promise.all(agents), models: [...entries.keys()], defaultModel: defaultKey };
}

async function begin(folder: AgentFolder, form: FormData): Promise<TurnSteps> {
  const text = String(form.get('text') ?? '').replaceAll('\r\n', '\n');
  const files = form.getAll('file').filter((file) => typeof file !== 'string');
  const outgoing = files.map((file) => ({
    name: file.name,
    mediaType: mediaTypeFor(file.name),
    read: async () => Buffer.from(await file.arrayBuffer()),
  }));
  const parts = [{ text }, ...(await fileParts(outgoing, text))];
  const id = await new AgentClient(folder).begin({ contextId: form.get('context'), parts, metadata: {} });
  const { asked } = await new ConversationsClient(folder).turn(id);
  // Without its steps even if it has ended, so that the page follows it.
  return { id, asked };
}

async function follow(folder: AgentFolder, id: string, send: (event: PageEvent) => void): Promise<void> {
  let steps: Step[] = [];
  const hear = (event: TurnEvent): void => {
    steps = advanced(steps, event);
    send(event);
  };
  // Watching fails for a turn that has ended. Either way, the stored turn has the last word.
  const failure = await new AgentClient(folder).watch(id, hear).then(({ error }) => error, failureOf);
  send({ type: 'end', steps: await new ConversationsClient(folder).finalSteps(id, steps, failure) });
}
