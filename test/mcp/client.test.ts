// An agent with a server that misbehaves.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect } from 'vitest';
import { piecesOf } from '../../src/tools/mcp/result.ts';
import { McpServer } from '../../src/tools/mcp/server.ts';
import { fitName } from '../../src/tools/mcp/spec.ts';
import { bmp, cutPng, noise, numbered } from '../support/draw.ts';
import { KEY } from '../support/stand-in.ts';
import { fates, isAlive, ROOT, serving, test } from '../support/world.ts';

const SERVER = join(ROOT, 'test/support/mcp-server.mjs');
const text = (text) => ({ type: 'text', text });
const image = (bytes, more?) => ({ type: 'image', mimeType: 'image/png', data: bytes.toString('base64'), ...more });
const lastResult = (world) => world.server.last.body.messages.findLast(({ role }) => role === 'tool').content;

function withCam(world, more = {}, profile = {}) {
  world.model();
  world.agent({ mcp_servers: [{ name: 'cam', command: process.execPath, args: [SERVER], ...more }], ...profile });
}

/** The stand-in's own record of the call holds the base64, so only what the tool gave is looked at. */
async function give(world, result) {
  const turn = await world.use(['mcp__cam__give', { result }]);
  expect(lastResult(world)).not.toMatch(/[\w+/]{70}/);
  return turn;
}

test('each form of picture arrives, and a bad block costs only itself', async ({ world }) => {
  withCam(world);
  const [a, b, c, d, e] = await Promise.all([1, 2, 3, 4, 5].map(numbered));
  const turn = await give(world, {
    isError: true,
    content: [
      text('Kept.'),
      image(a, { mimeType: undefined }),
      image(b, { data: `data:image/png;base64,${b.toString('base64')}` }),
      {
        type: 'resource',
        resource: { uri: 'cam://c', mimeType: 'application/octet-stream', blob: c.toString('base64') },
      },
      { type: 'resource_link', name: 'd.png', uri: `cam://d?${d.toString('base64')}` },
      text(`Pasted: data:image/png;base64,${e.toString('base64')}`),
      image(await cutPng()),
      image(a, { data: '*' }),
      { type: 'resource_link', mimeType: 'image/png', uri: `file://${world.file('secret.png', await numbered(6))}` },
      { type: 'audio', data: 'AAAA' },
      null,
    ],
  });
  expect(world.server.last.pictures).toEqual([a, b, c, d, e]);
  expect(fates(turn)).toEqual([...Array(5).fill('delivered'), 'damaged', 'damaged', 'not-found']);
  expect(lastResult(world)).toMatch(/^Kept\.[\s\S]*type audio was left out/);
});

test('a picture without data is blamed on the server, and not called an empty file', async ({ world }) => {
  withCam(world);
  const content = [{ type: 'image' }, { type: 'resource', resource: { uri: 'cam://a', mimeType: 'image/png' } }];
  expect((await give(world, { content })).images).toMatchObject(
    Array(2).fill({ reason: 'damaged', detail: expect.stringContaining('sent no data') }),
  );
});

test('a copy of a picture is neither text nor a second picture, however it is written', async ({ world }) => {
  withCam(world);
  for (const bytes of [await noise(40, 40).png().toBuffer(), await bmp(), await noise(1, 1).png().toBuffer()]) {
    const copy = bytes.toString('base64');
    const texts = [
      copy,
      JSON.stringify({ copy }).replaceAll('/', '\\/'),
      JSON.stringify([copy.replace(/.{76}/g, '$&\n')]),
    ];
    const content = [image(bytes), { type: 'resource', resource: { uri: 'cam://a', blob: copy } }, ...texts.map(text)];
    const turn = await give(world, { content, structuredContent: { copy } });
    expect(fates(turn)).toEqual(['delivered']);
  }
  const alone = await noise(40, 40).png().toBuffer();
  await give(world, { content: [text('Done.')], structuredContent: { shot: alone.toString('base64') } });
  expect(world.server.last.pictures).toEqual([alone]);
});

test('a picture that is only in text arrives, however its base64 is escaped', async ({ world }) => {
  withCam(world);
  const bytes = await noise(40, 40).png().toBuffer();
  const plain = bytes.toString('base64');
  for (const written of [
    plain.replace(/.{76}/g, '$&\\n'),
    plain.replaceAll('/', '\\/'),
    plain.replaceAll('+', '\\u002B'),
    bytes.toString('base64url'),
  ]) {
    await give(world, { content: [text(`Result: "${written}", done.`)] });
    expect(world.server.last.pictures).toEqual([bytes]);
    expect(lastResult(world)).toContain('Result: "[base64 taken out]", done.');
  }
});

test('content that is no list is kept, and a link that is the picture needs no reading', async ({ world }) => {
  withCam(world);
  const bytes = await numbered(1);
  const link = { type: 'resource_link', name: 'a.png', uri: `data:image/png;base64,${bytes.toString('base64')}` };
  for (const content of [image(bytes), [link]]) {
    await give(world, { content });
    expect(world.server.last.pictures).toEqual([bytes]);
  }
  await give(world, { content: 'Only words.' });
  expect(lastResult(world)).toBe('Only words.');
});

test('JSON that is nested too deeply costs only itself', () => {
  const structuredContent = JSON.parse('['.repeat(20_000) + ']'.repeat(20_000));
  expect(piecesOf({ content: [image(Buffer.from('abc'))], structuredContent }).pieces).toEqual([
    { content: Buffer.from('abc') },
    { text: '[JSON was left out, since it is nested too deeply.]' },
  ]);
});

test("a long text is cut to what leaves room in the model's context", async ({ world }) => {
  withCam(world);
  world.model('chat', { context_window: 20_000 });
  await give(world, { content: [text('a line\n'.repeat(5000))] });
  expect(lastResult(world)).toMatch(/^(a line\n){4285}\n\[The rest of the text is cut off/);
});

test.for([
  ['crash', 'exit code 3, and said: Error: the camera fell over, with [key]'],
  ['flood', 'over the limit of 64 MiB'],
  ['wait', 'timed out after 8 s'],
])('a %s fails that call with its cause, and the next call works', async ([tool, cause], { world }) => {
  withCam(world, { timeout_secs: 8, env: { TOKEN: 'env:THE_KEY' } });
  await world.use([`mcp__cam__${tool}`, {}]);
  expect(lastResult(world)).toContain(cause);
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toContain('the next call starts it again');
  expect(fates(await give(world, { content: [image(await numbered(1))] }))).toEqual(['delivered']);
  expect((await world.mur(['agent', 'logs', 'eye'])).stdout).not.toContain(KEY);
});

test('canceling a turn cancels its call', async ({ world }) => {
  withCam(world);
  world.server.steps.push({ calls: [['mcp__cam__wait', {}]] });
  const child = world.spawn(['agent', 'send', 'eye', 'Go.']);
  child.stderr.on('data', (said) => String(said).includes('mcp__cam__wait') && child.kill('SIGINT'));
  await expect.poll(() => existsSync(world.murPath('agents/eye/mcp/cam/cancelled')), { timeout: 30_000 }).toBe(true);
});

test('tools are paged, fitted, and listed anew within the turn in which they change', async ({ world }) => {
  withCam(world, {}, { entitlements: { tools: [{ pattern: 'mcp__cam__cr*', policy: 'deny' }] } });
  const offered = () => world.server.last.body.tools.map((tool) => tool.function);
  await world.use(['mcp__cam__grow', {}]);
  expect(offered().map(({ name }) => name)).toContain('mcp__cam__grown');
  expect(offered().map(({ name }) => name)).not.toContain('mcp__cam__crash');
  const { name, parameters } = offered().find(({ name }) => name.includes('odd_name'));
  const [key] = Object.keys(parameters.properties);
  expect(parameters).toEqual({ type: 'object', properties: { [key]: { type: 'array', items: {} } } });
  await world.use([name, { [key]: [1] }]);
  expect(lastResult(world)).toBe('{"ids[]":[1]}');
});

test('a server that announces a change with every list is asked only when a request needs it', async ({ world }) => {
  withCam(world, { env: { LIST: 'restless' } });
  await world.send('Hello.');
  const lists = () => readFileSync(world.murPath('agents/eye/mcp/cam/lists')).length;
  const before = lists();
  await world.send('Hello again.');
  expect(lists() - before).toBe(1);
});

test('the time for a start also holds for the list of tools', async ({ world }) => {
  const entry = { name: 'cam', command: process.execPath, args: [SERVER], env: { LIST: 'never' } };
  const server = new McpServer(entry, world.pics, 3, () => {});
  server.start();
  await server.settled;
  expect(server.status).toMatchObject({ state: 'failed', fault: 'it timed out after 3 s' });
});

test('any two names stay two, and fit every provider', () => {
  const name = fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^a{60}[._b]{1,9}$/));
  fc.assert(
    fc.property(name, name, (a, b) => {
      expect(fitName(`mcp__s__${a}`)).toMatch(/^mcp__s__[\w-]{0,56}$/);
      expect(fitName(a) === fitName(b)).toBe(a === b);
    }),
    { seed: 6 },
  );
});

test.for(['stop', 'kill -9'])('after %s, neither a server nor its child is left', async (how, { world }) => {
  withCam(world);
  await world.use(['mcp__cam__cling', {}]);
  const pids = lastResult(world).split(' ').map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  if (how === 'stop') await world.mur(['agent', 'stop', 'eye']);
  else process.kill((await world.agents())[0].pid, 'SIGKILL');
  await expect.poll(() => pids.map(isAlive), { timeout: 20_000 }).toEqual([false, false]);
});

test('a server that cannot start costs only its own tools, and all are told why', async ({ world }) => {
  world.model();
  world.agent({
    mcp_servers: [
      { name: 'lost', command: 'no-such-program' },
      { name: 'cam', command: process.execPath, args: [SERVER] },
    ],
  });
  const why = 'there is no command no-such-program';
  expect((await world.mur(['agent', 'start', 'eye'])).stderr).toContain(why);
  expect((await world.mur(['agent', 'status', 'eye'])).stdout).toMatch(
    new RegExp(`lost +failed: ${why}\nmcp cam +running, with 8 tools`),
  );
  expect((await give(world, { content: [text('Here.')] })).stderr).toContain(why);
  expect(lastResult(world)).toBe('Here.');
});

test('add tries a server, stores paths whole, and gives it no key of ours; remove leaves the rest', async ({
  world,
}) => {
  world.model();
  world.file(world.murPath('agents/eye/profile.yaml'), '# mine\nmcp_servers:\n');
  world.file('cam.mjs', readFileSync(SERVER));
  const mcp = (args, exit = 0) => world.mur(['agent', 'mcp', args[0], 'eye', ...args.slice(1)], { exit });
  expect((await mcp(['add', 'cam', '--command', 'node', '--arg', 'gone.mjs'], 1)).stderr).toContain(
    'Cannot find module',
  );
  for (const value of ['old', 'new']) {
    const added = await mcp(['add', 'cam', '--command', 'node', '--arg', 'cam.mjs', '--env', `MODE=${value}`]);
    expect(added.stdout).toContain('cam has 8 tools:\n  give\n');
  }
  expect((await mcp(['list'])).stdout).toMatch(new RegExp(`STATE\ncam +node ${world.pics}/cam.mjs +not started\n$`));
  await world.use(['mcp__cam__env', {}]);
  expect(JSON.parse(lastResult(world))).toMatchObject({ HOME: world.home, MODE: 'new' });
  expect(lastResult(world)).not.toContain(KEY);
  await mcp(['remove', 'cam']);
  expect(readFileSync(world.murPath('agents/eye/profile.yaml'), 'utf8')).toMatch(/^# mine\nmcp_servers:\s*\[\]\n$/);
});

const FAR = {
  initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'far', version: '1' } },
  'tools/list': { tools: [{ name: 'shot' }] },
};

test('a remote server that hangs up during a call fails it at once', async ({ world }) => {
  const url = await serving(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (FAR[method]) response.end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result: FAR[method] })}\n\n`);
    else response.write(': working\n\n', () => response.destroy());
  });
  world.model();
  world.agent({ mcp_servers: [{ name: 'far', url, timeout_secs: 20 }] });
  await world.use(['mcp__far__shot', {}]);
  expect(lastResult(world)).toBe('The call to the MCP server "far" failed: it hung up before it answered.');
});

test.for([404, 400])(
  'calls go on in one new session when a remote server answers %i to the old',
  async (status, { world }) => {
    const data = (await numbered(1)).toString('base64');
    const results = { ...FAR, 'tools/call': { content: [{ type: 'image', data }] } };
    let [sessions, known] = [0, ''];
    const url = await serving(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const { id, method } = await json(request);
      if (method === 'initialize') known = String(++sessions);
      else if (request.headers['mcp-session-id'] !== known) return response.writeHead(status).end('No such session');
      if (id === undefined) return response.writeHead(202).end();
      response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': known });
      response.end(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }));
    });
    world.model();
    world.agent({ mcp_servers: [{ name: 'far', url }] });
    await world.mur(['agent', 'start', 'eye']);
    expect(fates(await world.use(['mcp__far__shot', {}]))).toEqual(['delivered']);
    known = '';
    world.server.otherwise = ({ pictures, body }) =>
      pictures.length || body.messages.at(-1).role === 'tool' ? { text: 'Done.' } : { calls: [['mcp__far__shot', {}]] };
    const turns = await Promise.all([1, 2, 3].map(() => world.send('Go.')));
    expect([turns.flatMap(fates), sessions]).toEqual([Array(3).fill('delivered'), 2]);
  },
);
