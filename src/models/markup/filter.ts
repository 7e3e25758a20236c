// Keeps a model's reasoning and written tool calls out of its answer, both while it streams and in its reply.
import { MurError } from '../../base/errors.ts';
import { parseJson } from '../../base/text.ts';
import type { Reply, ToolSpec } from '../adapter.ts';
import { callsOf, type ToolCall, textOf, textPart } from '../conversation.ts';
import type { Listener } from '../exchange.ts';
import { Splitter } from './splitter.ts';
import { bareCalls, taggedCalls } from './written-calls.ts';

/** An answer that starts like this may be a call without a tag, and is held back until that is known. */
const MAY_BE_CALL = /^\s*(```\w*\s+)?\[?\s*(\{\s*"(name|type|function|tool|id)|[\w.-]+\()/;
const MAY_BECOME_CALL = /^\s*(`{1,3}\w*\s*)?(\[\s*[\w.-]*|\[?\s*\{\s*"?\w*)?$/;

export class MarkupFilter implements Listener {
  readonly signal?: AbortSignal;
  readonly onStart?: () => void;
  /** Whether the prompt had opened the reasoning, so that only its closing tag gave it away. */
  startsInReasoning: boolean;
  readonly #listener: Listener;
  readonly #tools: ToolSpec[];
  #splitter: Splitter;
  #restarts = 0;
  #shown = '';
  #held = '';
  #holdsAll = false;

  constructor(listener: Listener, tools: ToolSpec[], startsInReasoning: boolean) {
    this.signal = listener.signal;
    this.onStart = listener.onStart;
    this.startsInReasoning = startsInReasoning;
    this.#listener = listener;
    this.#tools = tools;
    this.#splitter = this.#newSplitter();
  }

  readonly onText = (piece: string): void => {
    this.#splitter.add(piece);
    // Even text that is not shown proves that the model has the request.
    if (!this.#shown) this.#listener.onText?.('');
  };

  readonly onRetry = (): void => {
    this.#splitter = this.#newSplitter();
    this.#withdraw();
  };

  /** The reply with its answer alone as text. Throws when it holds a call that cannot be read. */
  finish(reply: Reply): Reply {
    const text = textOf(reply.parts, '');
    const { answer, calls, restarts } = this.#split(text, reply);
    this.startsInReasoning = restarts > 0;
    if (!answer.startsWith(this.#shown)) this.#withdraw();
    if (answer.length > this.#shown.length) this.#listener.onText?.(answer.slice(this.#shown.length));
    if (answer === text) return reply;
    // A provider's record of the reply would be replayed without the calls that were found here.
    const kept = calls.length ? [] : reply.parts.filter(({ type }) => type === 'reasoning');
    return { ...reply, parts: [...kept, ...(answer.trim() ? [textPart(answer)] : []), ...callsOf(reply), ...calls] };
  }

  #split(text: string, reply: Reply): { answer: string; calls: ToolCall[]; restarts: number } {
    const splitter = new Splitter(this.#tools.length > 0);
    // In JSON, a tag can only be part of a value.
    const {
      answer,
      calls: written,
      restarts,
    } = parseJson(text) === undefined
      ? splitter.add(text).end(reply.stop === 'end')
      : { answer: text, calls: '', restarts: 0 };
    if (callsOf(reply).length || reply.stop === 'refusal') return { answer, calls: [], restarts };
    const calls = written ? taggedCalls(written, this.#tools) : bareCalls(answer, this.#tools);
    if (!calls) return { answer, calls: [], restarts };
    if (calls.length) return { answer: written ? answer : '', calls, restarts };
    this.#withdraw();
    throw reply.stop === 'length'
      ? new MurError(
          'bad-answer',
          'The model was cut off in the middle of a tool call.',
          'Raise `max_tokens` in its entry.',
        )
      : new MurError(
          'bad-answer',
          'The model wrote a tool call as text, in a form that cannot be run.',
          "Turn on its server's parser for tool calls (llama-server: --jinja; vLLM: --tool-call-parser), or leave `tools` out of its `capabilities`.",
        );
  }

  #newSplitter(): Splitter {
    this.#restarts = 0;
    return new Splitter(this.#tools.length > 0, (piece) => this.#show(piece));
  }

  #show(piece: string): void {
    if (this.#splitter.restarts > this.#restarts) {
      this.#restarts = this.#splitter.restarts;
      this.#withdraw();
    }
    if (this.#holdsAll || (this.startsInReasoning && !this.#restarts)) return;
    this.#held += piece;
    if (!this.#shown && this.#tools.length) {
      this.#holdsAll = MAY_BE_CALL.test(this.#held);
      if (this.#holdsAll || MAY_BECOME_CALL.test(this.#held)) return;
    }
    this.#shown += this.#held;
    this.#listener.onText?.(this.#held);
    this.#held = '';
  }

  #withdraw(): void {
    this.#shown = '';
    this.#held = '';
    this.#holdsAll = false;
    this.#listener.onRetry?.();
  }
}
