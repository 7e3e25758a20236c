// What a server says that it serves, and how a name that a person typed is found there.
import { distance } from 'fastest-levenshtein';
import { isSlipFor } from '../../base/unknown-keys.ts';

/** The programs that we can tell by their answers, and that run models themselves. */
export type Runner = 'Ollama' | 'LM Studio' | 'llama.cpp' | 'vLLM';

export interface ServedModel {
  model: string;
  /** Absent where the server does not say, like `tools`. */
  vision?: boolean;
  tools?: boolean;
  /** The server only passes its calls on to a cloud. */
  isRelayed?: boolean;
}

export interface Catalog {
  runner?: Runner;
  models: ServedModel[];
}

const MAX_SUGGESTIONS = 3;

/** Servers also take a name without Ollama's `:latest`, Gemini's `models/` or Anthropic's date. */
function shortName(model: string): string {
  return model.replace(/^models\/|:latest$|-\d{8}$/g, '');
}

export function findByName<Item extends { model: string }>(items: readonly Item[], name: string): Item | undefined {
  const typed = name.replace(/^models\//, '');
  return items.find(({ model }) => model === name) ?? items.find(({ model }) => shortName(model) === typed);
}

/** The likeliest first. A name that contains the typed one is nearer than any misspelling. */
export function nearestNames(items: readonly { model: string }[], name: string): string[] {
  const typed = shortName(name).toLowerCase();
  const cost = (model: string): number => {
    const edits = distance(typed, shortName(model).toLowerCase());
    return model.toLowerCase().includes(typed) ? edits / (edits + 1) : edits;
  };
  const names = new Set(items.map(({ model }) => model));
  return [...names].sort((a, b) => cost(a) - cost(b)).slice(0, MAX_SUGGESTIONS);
}

/** Whether `name` is likely a misspelling of `model`, or a part of it. */
export function resembles(name: string, model: string): boolean {
  return model.toLowerCase().includes(name.toLowerCase()) || isSlipFor(shortName(name), shortName(model));
}
