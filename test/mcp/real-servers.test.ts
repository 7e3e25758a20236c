// An agent with servers that others wrote.
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect } from 'vitest';
import { playwrightServer } from '../support/browser.ts';
import { coloursAt, errorFrom, fixture, noise, png, QUARTERS } from '../support/draw.ts';
import { KEY } from '../support/stand-in.ts';
import { fates, ROOT, serving, test } from '../support/world.ts';

const fromNpm = (name, ...args) => ({
  name,
  command: process.execPath,
  args: [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

test('server-everything: a tiny picture and an annotated one', async ({ world }) => {
  world.model('anthropic');
  world.agent({ mcp_servers: [fromNpm('everything')] });
  const turn = await world.use(
    ['mcp__everything__get-tiny-image', {}],
    ['mcp__everything__get-annotated-message', { messageType: 'success', includeImage: true }],
  );
  expect(turn.images).toMatchObject([
    { source: 'mcp__everything__get-tiny-image', status: 'delivered' },
    { source: 'mcp__everything__get-annotated-message', status: 'delivered' },
  ]);
});

test('server-filesystem: a picture that it sends twice arrives once, a HEIC too', async ({ world }) => {
  world.model();
  world.agent({ mcp_servers: [fromNpm('filesystem', world.pics)] });
  const paths = [
    world.file('a.png', await noise(1500, 1500).png().toBuffer()),
    world.file('b.heic', fixture('srgb.heic')),
  ];
  const turn = await world.use(...paths.map((path) => ['mcp__filesystem__read_media_file', { path }]));
  expect([fates(turn), world.server.last.pictures.length]).toEqual([['delivered', 'delivered'], 2]);
  expect(world.server.last.text.length).toBeLessThan(2000);
  expect(await errorFrom(QUARTERS, world.server.last.pictures[1])).toBeLessThan(12);
});

test('Playwright: a screenshot, a full page in tiles, and one that is only saved', async ({ world }) => {
  const page =
    '<body style="margin:0"><div style="height:4500px;background:#c82828"></div><div style="height:4500px;background:#283cc8"></div>';
  const url = await serving((_, response) => response.setHeader('content-type', 'text/html').end(page));
  world.model('responses');
  world.agent({ mcp_servers: [playwrightServer(world)] });
  await world.use(['mcp__web__browser_navigate', { url }]);
  const shoot = (args) => world.use(['mcp__web__browser_take_screenshot', { type: 'png', ...args }]);
  const middles = () =>
    Promise.all(world.server.last.pictures.map(async (bytes) => (await coloursAt(bytes, [[0.5, 0.5]]))[0]));
  const [RED, , BLUE] = QUARTERS;

  expect([fates(await shoot({})), await middles()]).toEqual([['delivered'], [RED]]);

  const full = await shoot({ fullPage: true });
  expect(full.images).toMatchObject([{ original: { height: 9000 }, changes: expect.arrayContaining(['tiled']) }]);
  expect([(await middles())[0], (await middles()).at(-1)]).toEqual([RED, BLUE]);

  const saved = await shoot({ filename: 'my page.png' });
  expect(saved.images).toMatchObject([{ name: world.murPath('agents/eye/mcp/web/my page.png'), status: 'delivered' }]);
  expect(fates(await world.use(['view_image', { path: saved.images[0].name }]))).toEqual(['delivered']);
});

test.for(['stateless', 'reject'])(
  'a remote server gets its token and gives a picture, with old clients %s',
  async (legacy, { world }) => {
    const data = (await png()).toString('base64');
    const handler = createMcpHandler(
      () => {
        const server = new McpServer({ name: 'far', version: '1' });
        server.registerTool('shot', {}, () => ({ content: [{ type: 'image', mimeType: 'image/png', data }] }));
        server.registerTool('flood', {}, () => ({ content: [{ type: 'text', text: 'much '.repeat(14_000_000) }] }));
        return server;
      },
      { legacy },
    );
    const guarded = (request) =>
      request.headers.get('authorization') === `Bearer ${KEY}`
        ? handler.fetch(request)
        : new Response('No.', { status: 401 });
    const url = await serving(getRequestListener(guarded, { overrideGlobalObjects: false }));
    world.model();
    world.agent();
    const add = (flags, exit) =>
      world.mur(['agent', 'mcp', 'add-remote', 'eye', 'far', `${url}/mcp`, ...flags], { exit });
    expect((await add([], 1)).stderr).toContain('401');
    expect((await add(['--bearer-env', 'THE_KEY'], 0)).stdout).toContain('far has 2 tools');
    await world.use(['mcp__far__flood', {}]);
    expect(world.server.last.text).toContain('over the limit of 64 MiB');
    await world.use(['mcp__far__shot', {}]);
    expect(world.server.last.pictures).toEqual([await png()]);
  },
);
