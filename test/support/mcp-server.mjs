// An MCP server on stdio that gives each call's `result` argument back, and misbehaves on request.
import { spawn } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const said = (text) => ({ content: [{ type: 'text', text }] });

const tools = {
  give: ({ result }) => result,
  'odd.name': (args) => said(JSON.stringify(args)),
  env: () => said(JSON.stringify(process.env)),
  crash() {
    console.error(`Error: the camera fell over, with ${process.env.TOKEN}`);
    process.exit(3);
  },
  flood: () => said('much '.repeat(14_000_000)),
  wait: () => undefined,
  grow() {
    tools.grown = () => said('New.');
    send({ method: 'notifications/tools/list_changed' });
    return said('Grew.');
  },
  /** Starts a child, and from now on outlives its input. */
  cling() {
    const child = spawn('sleep', ['300']);
    setInterval(() => {}, 1000);
    return said(`${process.pid} ${child.pid}`);
  },
};
const ODD_SCHEMA = { anyOf: [{ properties: { 'ids[]': { type: 'array' } } }] };

const methods = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: { listChanged: true }, resources: {} },
    serverInfo: { name: 'cam', version: '1' },
  }),
  'tools/list'({ cursor }) {
    if (process.env.LIST === 'never') return;
    if (process.env.LIST === 'restless' && cursor === undefined) {
      appendFileSync('lists', '.');
      send({ method: 'notifications/tools/list_changed' });
    }
    const all = Object.keys(tools).map((name) => ({ name, inputSchema: name === 'odd.name' ? ODD_SCHEMA : {} }));
    return cursor === ''
      ? { tools: all.slice(2) }
      : { tools: [...all.slice(0, 2), { nameless: true }], nextCursor: '' };
  },
  'tools/call': ({ name, arguments: args }) => tools[name](args),
  'resources/read': ({ uri }) => ({ contents: uri.startsWith('cam:') ? [{ uri, blob: uri.split('?')[1] }] : [] }),
  'notifications/cancelled': () => writeFileSync('cancelled', ''),
};

console.log('{"level":"info","msg":"a log line among the messages"}');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  const result = methods[method]?.(params);
  if (result) send({ id, result });
}
