// A model's server on loopback, which speaks both APIs and answers as a test tells it to.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const KEY = 'stand-in-key-0123456789';

const sse = (events) => events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);

const STREAMS = {
  anthropic: ({ text, calls = [], thinking }) => {
    const blocks = [
      ...(thinking ? [[{ type: 'thinking' }, { thinking, signature: `signed ${thinking}` }]] : []),
      ...(text ? [[{ type: 'text' }, { text }]] : []),
      ...calls.map(([name, args], i) => [
        { type: 'tool_use', id: `c${i}`, name, input: {} },
        { partial_json: JSON.stringify(args) },
      ]),
    ];
    return sse([
      { type: 'message_start', message: { usage: { input_tokens: 7, cache_read_input_tokens: 3 } } },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 5 } },
      { type: 'message_stop' },
    ]);
  },
  chat: ({ text, calls = [] }) => {
    const tool_calls = calls.map(([name, args], index) => ({
      index,
      id: `c${index}`,
      function: { name, arguments: JSON.stringify(args) },
    }));
    return sse([
      { choices: [{ delta: { role: 'assistant' } }] },
      { choices: [{ delta: {} }] },
      { choices: [{ delta: { content: text, tool_calls } }] },
      { choices: [{ delta: {}, finish_reason: 'stop' }], usage: { prompt_tokens: 10, completion_tokens: 5 } },
      '[DONE]',
    ]);
  },
};

/** A request's texts and pictures in order, whichever API it came by. */
function contentOf(node) {
  if (typeof node === 'string') return [node];
  if (Array.isArray(node)) return node.flatMap(contentOf);
  const base64 = node?.source?.data ?? node?.image_url?.url.split(',')[1];
  if (base64) return [Buffer.from(base64, 'base64')];
  return node ? contentOf(node.text ?? node.content) : [];
}

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

export class StandIn {
  requests = [];
  /** Steps for the next requests. A step is `{text, calls, thinking}`, `{status, message}` or `{text, drop}`, or gives one. */
  steps = [];
  /** The step when none is queued. */
  otherwise = () => ({ text: 'An answer.' });
  origin = '';
  #server = createServer((request, response) => void this.#answer(request, response));

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  get last() {
    return this.requests.at(-1);
  }

  /** Queues a step that holds the answer back until `open()`. */
  gate(step = { text: 'At last.' }) {
    const gate = {};
    const opened = new Promise((resolve) => Object.assign(gate, { open: () => resolve(step) }));
    gate.reached = new Promise((reach) => this.steps.push(() => Promise.all([opened, reach()]).then(() => step)));
    return gate;
  }

  async #answer(request, response) {
    const body = await json(request);
    const content = contentOf(body.messages);
    const pictures = content.filter((item) => Buffer.isBuffer(item));
    const text = content.filter((item) => typeof item === 'string').join('\n');
    const seen = { body, headers: request.headers, content, pictures, text };
    this.requests.push(seen);

    const next = this.steps.shift() ?? this.otherwise;
    const step = typeof next === 'function' ? await next(seen) : next;
    if (step.status) {
      response
        .writeHead(step.status, { 'retry-after-ms': '1' })
        .end(JSON.stringify({ error: { message: step.message } }));
      return;
    }
    const events = STREAMS[request.url.endsWith('/messages') ? 'anthropic' : 'chat'](step);
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end((step.drop ? events.slice(0, 3) : events).join(''));
  }
}
