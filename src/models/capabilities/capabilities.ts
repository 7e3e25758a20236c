// What is known of one model: its entry's traits, tightened by what its server has said or shown since start-up.
import { LRUCache } from 'lru-cache';
import type { JsonSchema } from '../../base/json-schema.ts';
import { tightened } from './from-errors.ts';
import type { Traits } from './providers.ts';

/** How long a limit holds that no server has stated. The refusals behind it may have been passing ones. */
const ASSUMED_MS = 10 * 60_000;

export class Capabilities {
  #stated: Traits;
  #assumed: { limits: Partial<Traits>; until: number }[] = [];
  readonly #refusedSchemas = new LRUCache<string, true>({ max: 64 });

  constructor(traits: Traits) {
    this.#stated = traits;
  }

  get traits(): Traits {
    this.#assumed = this.#assumed.filter(({ until }) => until > Date.now());
    return this.#assumed.reduce((traits, { limits }) => tightened(traits, limits), this.#stated);
  }

  /** For what a server has said. It holds until the process ends. */
  learn(stated: Partial<Traits>): void {
    this.#stated = tightened(this.#stated, stated);
  }

  /** For what is only inferred from refusals. It is tried without after a while. */
  assume(limits: Partial<Traits>): void {
    this.#assumed.push({ limits, until: Date.now() + ASSUMED_MS });
  }

  /** Whether to ask the API's own structured output for this schema. */
  takesSchema(schema: JsonSchema): boolean {
    return !this.#refusedSchemas.get(JSON.stringify(schema));
  }

  refuseSchema(schema: JsonSchema): void {
    this.#refusedSchemas.set(JSON.stringify(schema), true);
  }
}
