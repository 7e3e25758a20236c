// A model that calls one tool and then answers, in each API that the agent programs speak.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** The start of a JPEG or a PNG, as base64. */
const PICTURE = /["',](\/9j\/|iVBORw0KGgo)/;

/** By the end of their path. Each gives the events of a reply, which makes `call` if there is one. */
const APIS = {
  '/chat/completions'(call) {
    const delta = call
      ? { tool_calls: [{ index: 0, id: 'a', type: 'function', function: call }] }
      : { content: 'Seen.' };
    return [{ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] }];
  },
  '/responses'(call) {
    const item = call
      ? { type: 'function_call', call_id: 'a', ...call }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Seen.' }] };
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'r' } },
    ];
  },
  ':streamGenerateContent'(call) {
    const part = call ? { functionCall: { name: call.name, args: JSON.parse(call.arguments) } } : { text: 'Seen.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export class StandIn {
  #call;
  #calledAt;
  #seen;
  #server = createServer((request, response) => void this.#reply(request, response));

  /** Gives its URL. */
  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.close();
  }

  /** Makes this call during `work`. Gives the time from it to the next request, and that request's size. */
  async during([name, args], work) {
    this.#call = { name, arguments: JSON.stringify(args) };
    this.#seen = undefined;
    const result = await work();
    if (!this.#seen || !PICTURE.test(this.#seen.body)) throw new Error(`No picture followed the call of ${name}.`);
    return { ...result, hop: this.#seen.hop, bytes: this.#seen.body.length };
  }

  async #reply(request, response) {
    const api = Object.keys(APIS).find((end) => request.url.split('?')[0].endsWith(end));
    if (!api) return void response.writeHead(404).end();
    const body = await buffer(request);
    if (this.#calledAt) this.#seen = { hop: performance.now() - this.#calledAt, body };
    const events = APIS[api](this.#call).map((event) => `data: ${JSON.stringify(event)}\n\n`);
    this.#calledAt = this.#call && performance.now();
    this.#call = undefined;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
  }
}
