// A model's server on loopback, which speaks every API and answers as a test tells it to.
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
  responses: ({ text, calls = [], thinking }) => {
    const items = [
      ...(thinking ? [{ type: 'reasoning', id: 'rs', summary: [], encrypted_content: `signed ${thinking}` }] : []),
      ...(text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
      ...calls.map(([name, args], i) => ({
        type: 'function_call',
        call_id: `c${i}`,
        name,
        arguments: JSON.stringify(args),
      })),
    ];
    return sse([
      { type: 'response.created' },
      { type: 'response.in_progress' },
      { type: 'response.output_text.delta', delta: text ?? '' },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { usage: { input_tokens: 10, output_tokens: 5 } } },
    ]);
  },
  gemini: ({ text, calls = [], thinking }) => {
    const chunk = (parts, finishReason?) => ({ candidates: [{ content: { role: 'model', parts }, finishReason }] });
    const last = [...calls.map(([name, args]) => ({ functionCall: { name, args } })), { text: '' }];
    if (thinking) last[0].thoughtSignature = `signed ${thinking}`;
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 3, thoughtsTokenCount: 2 };
    return sse([chunk([]), chunk([]), chunk([{ text: text ?? '' }]), { ...chunk(last, 'STOP'), usageMetadata }]);
  },
  ollama: ({ text, calls = [], thinking }) =>
    [
      { message: { content: '' } },
      { message: { thinking: thinking && `signed ${thinking}` } },
      {
        message: { content: text, tool_calls: calls.map(([name, args]) => ({ function: { name, arguments: args } })) },
      },
      { done: true, done_reason: 'stop', prompt_eval_count: 10, eval_count: 5 },
    ].map((line) => `${JSON.stringify(line)}\n`),
  chat: ({ text, calls = [], thinking }) => {
    const tool_calls = calls.map(([name, args], index) => ({
      index,
      id: `c${index}`,
      function: { name, arguments: JSON.stringify(args) },
    }));
    return sse([
      { choices: [{ delta: { role: 'assistant' } }] },
      { choices: [{ delta: { reasoning_content: thinking && `signed ${thinking}` } }] },
      { choices: [{ delta: { content: text, tool_calls } }] },
      { choices: [{ delta: {}, finish_reason: 'stop' }], usage: { prompt_tokens: 10, completion_tokens: 5 } },
      '[DONE]',
    ]);
  },
};

const ROUTES = {
  anthropic: /\/v1\/messages$/,
  chat: /\/v1\/chat\/completions$/,
  responses: /\/v1\/responses$/,
  gemini: /^\/v1beta\/models\/[^/]+:streamGenerateContent\?alt=sse$/,
  ollama: /^\/api\/chat$/,
};
export const APIS = Object.keys(ROUTES);

/** A request's texts and pictures in order, whichever API it came by. */
function contentOf(node) {
  if (typeof node === 'string') return [node];
  if (Array.isArray(node)) return node.flatMap(contentOf);
  if (!node) return [];
  const base64 = node.source?.data ?? node.inlineData?.data ?? (node.image_url?.url ?? node.image_url)?.split(',')[1];
  if (base64) return [Buffer.from(base64, 'base64')];
  const { text, content, output, error, functionResponse, response, parts, images = [] } = node;
  const inner = contentOf([text ?? content ?? output ?? error, functionResponse, response, parts]);
  return [...inner, ...images.map((image) => Buffer.from(image, 'base64'))];
}

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

export class StandIn {
  requests = [];
  /** Steps for the next requests. A step is `{text, calls, thinking}`, `{status, message}`, `{text, drop}`, `{text, stall}` or `{events}`, or gives one. */
  steps = [];
  /** The step when none is queued. */
  otherwise = () => ({ text: 'An answer.' });
  /** The answers, by path, to questions about the model. */
  facts = {};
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
    const api = APIS.find((name) => ROUTES[name].test(request.url));
    if (!api) {
      response.writeHead(this.facts[request.url] ? 200 : 404).end(JSON.stringify(this.facts[request.url]));
      return;
    }
    const body = await json(request);
    const content = contentOf(body.messages ?? body.input ?? body.contents);
    const pictures = content.filter((item) => Buffer.isBuffer(item));
    const text = content.filter((item) => typeof item === 'string').join('\n');
    const seen = { body, headers: request.headers, content, pictures, text };
    this.requests.push(seen);

    const next = this.steps.shift() ?? this.otherwise;
    const step = typeof next === 'function' ? await next(seen) : next;
    if (step.status) {
      response
        .writeHead(step.status, step.headers ?? { 'retry-after-ms': '1' })
        .end(JSON.stringify({ error: { message: step.message, ...step.more } }));
      return;
    }
    const events = step.raw ?? (step.events ? sse(step.events) : STREAMS[api](step));
    response.writeHead(200, { 'content-type': api === 'ollama' ? 'application/x-ndjson' : 'text/event-stream' });
    if (step.stall) response.write(events.slice(0, 3).join(''));
    else response.end((step.drop ? events.slice(0, 3) : events).join(''));
  }
}
