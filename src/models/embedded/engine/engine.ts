import { convertedFolder } from '../layout.ts';
import { type Answer, generate } from './generate.ts';
import { Model } from './model.ts';
import { type Turn, writePrompt } from './prompt.ts';
import type { ChatRequest } from './request.ts';
import { cutIntoTiles } from './tiles.ts';

/** Answers requests, one at a time, with one model in memory. */
export class Engine {
  #loaded?: { folder: string; model: Model };

  async answer(request: ChatRequest, onText: (text: string) => void, signal: AbortSignal): Promise<Answer> {
    const model = await this.#load(convertedFolder(request.model));
    const turns = await Promise.all(request.messages.map((message) => toTurn(model, message)));
    const options = { maxTokens: request.max_tokens, onText, signal };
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

async function toTurn({ runtime }: Model, { role, parts }: ChatRequest['messages'][number]): Promise<Turn> {
  const tiled = parts.map((part) => (typeof part === 'string' ? part : cutIntoTiles(runtime, part)));
  return { role, parts: await Promise.all(tiled) };
}
