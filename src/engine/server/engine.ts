import { convertedFolder, runnableFolder } from '../layout.ts';
import { type Answer, generate } from './generate.ts';
import { Model } from './model.ts';
import { type Turn, writePrompt } from './prompt.ts';
import type { ChatRequest } from './request.ts';
import { fillForm } from './structured/form.ts';
import { cutIntoTiles, type Detail } from './tiles.ts';

/** Answers requests, one at a time, with one model in memory. */
export class Engine {
  #loaded?: { folder: string; model: Model };

  async answer(request: ChatRequest, onText: (text: string) => void, signal: AbortSignal): Promise<Answer> {
    const model = await this.#load(runnableFolder(request.model) ?? convertedFolder(request.model));
    const schema = request.response_format?.json_schema.schema;
    // A misread field goes into a table unseen, so fields are worth the time that a closer look takes.
    const detail = schema ? 'fine' : 'natural';
    const turns = await Promise.all(request.messages.map((message) => toTurn(model, message, detail)));
    const options = { maxTokens: request.max_tokens, onText, signal };
    if (schema) return fillForm(model, turns, schema, options);
    return generate(model, writePrompt(model.vocabulary, turns), options);
  }

  async #load(folder: string): Promise<Model> {
    if (this.#loaded?.folder !== folder) {
      await this.#loaded?.model.release();
      this.#loaded = undefined;
      this.#loaded = { folder, model: await Model.load(folder) };
    }
    return this.#loaded.model;
  }
}

async function toTurn(
  { runtime }: Model,
  { role, parts }: ChatRequest['messages'][number],
  detail: Detail,
): Promise<Turn> {
  const tiled = parts.map((part) =>
    typeof part === 'string' ? part : cutIntoTiles(runtime, part.bytes, part.isLowDetail ? 'low' : detail),
  );
  return { role, parts: await Promise.all(tiled) };
}
