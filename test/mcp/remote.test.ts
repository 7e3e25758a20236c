// What Streamable HTTP asks of a client, against the official server where that checks it.
import { json } from 'node:stream/consumers';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer as OfficialServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { paramHeaders, whyMarksInvalid } from '../../src/tools/mcp/param-headers.ts';
import { McpServer } from '../../src/tools/mcp/server.ts';
import { serving } from '../support/world.ts';

async function connected(url) {
  const server = new McpServer({ name: 'far', url }, '', 20, () => {});
  server.start();
  await server.settled;
  onTestFinished(() => server.stop());
  return server;
}

test('marked parameters go as headers that the official server accepts, also after the marks change', async () => {
  let header = 'Region';
  const heard = [];
  const makeServer = () => {
    const server = new OfficialServer({ name: 'db', version: '1' });
    const inputSchema = z.object({ where: z.object({ region: z.string().meta({ 'x-mcp-header': header }) }) });
    server.registerTool('query', { inputSchema }, ({ where }) => ({ content: [{ type: 'text', text: where.region }] }));
    return server;
  };
  const handler = createMcpHandler(makeServer, { legacy: 'reject' });
  const listener = getRequestListener(
    (request) => {
      heard.push(request.headers.get(`mcp-param-${header}`));
      return handler.fetch(request);
    },
    { overrideGlobalObjects: false },
  );
  const server = await connected(await serving(listener));
  const query = async (region) =>
    (await server.call('query', { where: { region } }, AbortSignal.timeout(20_000))).content[0].text;

  for (const region of ['eu-west', 'Zürich', ' a\r\nb: c', '', '=?base64?YQ==?='])
    expect(await query(region)).toBe(region);
  expect(heard).toEqual(expect.arrayContaining(['eu-west', '=?base64?WsO8cmljaA==?=']));
  header = 'Zone';
  expect([await query('north'), heard.at(-1)]).toEqual(['north', 'north']);
});

test('what is absent gets no header, and marks that break the rules are named', () => {
  const marked = (name, type = 'string') => ({ type, 'x-mcp-header': name });
  const schema = { properties: { a: marked('A', 'integer'), b: marked('B', 'boolean'), c: marked('C') } };
  expect(paramHeaders(schema, { a: 7, b: false, c: null })).toEqual({ 'Mcp-Param-A': '7', 'Mcp-Param-B': 'false' });
  expect(whyMarksInvalid(schema)).toBeUndefined();
  for (const d of [marked('a'), marked('no good'), marked('D', 'array')]) {
    expect(whyMarksInvalid({ properties: { ...schema.properties, d } })).toContain('x-mcp-header');
  }
});

test.for(['answers', 'refuses', 'hangs'])(
  'a session is ended with DELETE, and a server that %s holds nothing up',
  async (how) => {
    const deleted = [];
    const url = await serving(async (request, response) => {
      if (request.method === 'DELETE') {
        deleted.push(request.headers['mcp-session-id']);
        return how === 'hangs' || response.writeHead(how === 'answers' ? 200 : 500).end();
      }
      if (request.method !== 'POST') return response.writeHead(405).end();
      const { id } = await json(request);
      if (id === undefined) return response.writeHead(202).end();
      const result = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'far', version: '1' } };
      response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 'one' });
      response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    await (await connected(url)).stop();
    expect(deleted).toEqual(['one']);
  },
);
