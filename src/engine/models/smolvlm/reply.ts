import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { MurError, messageOf } from '../../../base/errors.ts';
import type { Answer } from './generate.ts';
import { BadRequest, ContextExceeded } from './request.ts';

/** A Chat Completions event stream. It opens with its first event, so an earlier failure still gets a status. */
export class ReplyStream {
  readonly #response: ServerResponse;
  readonly #id = `chatcmpl-${randomUUID()}`;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  text(content: string): void {
    this.#chunk({ choices: [{ index: 0, delta: { content }, finish_reason: null }] });
  }

  finish({ finishReason, promptTokens, answerTokens, confidence }: Answer): void {
    this.#chunk({ choices: [{ index: 0, delta: {}, finish_reason: finishReason }], mur_confidence: confidence });
    const total_tokens = promptTokens + answerTokens;
    this.#chunk({ choices: [], usage: { prompt_tokens: promptTokens, completion_tokens: answerTokens, total_tokens } });
    this.#response.end(event('[DONE]'));
  }

  fail(error: unknown): void {
    const { status, ...details } = classify(error);
    if (status === 500) console.error(error);
    const body = JSON.stringify({ error: { message: messageOf(error), ...details } });
    if (this.#response.headersSent) this.#response.end(event(body));
    else this.#response.writeHead(status, { 'content-type': 'application/json' }).end(body);
  }

  #chunk(fields: object): void {
    if (!this.#response.headersSent) this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
    this.#response.write(event(JSON.stringify({ id: this.#id, object: 'chat.completion.chunk', ...fields })));
  }
}

function event(data: string): string {
  return `data: ${data}\n\n`;
}

function classify(error: unknown): { status: number; type: string; n_prompt_tokens?: number; n_ctx?: number } {
  if (error instanceof ContextExceeded) {
    const { promptTokens, contextTokens } = error;
    return { status: 400, type: 'exceed_context_size_error', n_prompt_tokens: promptTokens, n_ctx: contextTokens };
  }
  if (error instanceof BadRequest) return { status: 400, type: 'invalid_request_error' };
  if (error instanceof MurError) return { status: 404, type: 'not_found_error' };
  return { status: 500, type: 'server_error' };
}
