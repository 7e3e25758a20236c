// A model that can be asked: its adapter, its key, and what has been learnt about it since start-up.
import { MurError } from '../base/errors.ts';
import { expandTilde } from '../base/home.ts';
import type { Endpoint } from '../base/http.ts';
import type { OnProgress } from '../base/progress.ts';
import type { Adapter, Prompt, Refusal, Reply } from './adapter.ts';
import { anthropic } from './anthropic/index.ts';
import { chat } from './chat/index.ts';
import type { Entry } from './entry.ts';
import { exchange, type Listener, NoAnswer } from './exchange.ts';
import { isOverflow, tightened } from './lessons.ts';
import { PROVIDERS, type Provider, type Traits, traitsOf } from './providers.ts';
import { withBoundReasoning, withValidReasoning } from './reasoning.ts';
import { ADD_A_MODEL, type Choice, SMALL_MODEL_CAVEAT } from './registry.ts';
import { resolveSecret } from './secrets.ts';

const ADAPTERS: Record<Provider['api'], Adapter> = { anthropic, chat };
const MAX_QUOTED_CHARACTERS = 300;

export class Model {
  readonly key: string;
  readonly entry: Entry;
  /** Replaced, never changed, so that a request can tell whether anything was learnt since it was planned. */
  traits: Traits;
  readonly #overlooked: string[];
  readonly #provider: Provider;
  readonly #baseUrl: string;
  #secret?: string;

  constructor({ key, entry, overlooked }: Choice) {
    this.key = key;
    this.entry = entry;
    this.traits = traitsOf(entry);
    this.#overlooked = overlooked;
    this.#provider = PROVIDERS[entry.provider] as Provider;
    this.#baseUrl = (entry.base_url ?? this.#provider.official?.baseUrl ?? 'http://engine/v1').replace(/\/+$/, '');
  }

  get isEmbedded(): boolean {
    return this.entry.provider === 'embedded';
  }

  /** Fetches the key, so that a missing one is reported before any work is done. */
  async unlock(): Promise<this> {
    const usual = this.#provider.official?.keyVariable;
    // A server on this machine seldom wants a key.
    const optional = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(this.#baseUrl).hostname);
    const reference = this.entry.secret ?? (usual && (process.env[usual] || !optional) ? `env:${usual}` : undefined);
    this.#secret = reference && (await resolveSecret(reference, this.key));
    return this;
  }

  /** Downloads what a built-in model needs, the first time. */
  async pull(onProgress: OnProgress, signal?: AbortSignal): Promise<void> {
    if (!this.isEmbedded) return;
    const { pull } = await import('./embedded/index.ts');
    if (await pull(this.#name, { onProgress, signal })) onProgress({ type: 'notice', text: SMALL_MODEL_CAVEAT });
  }

  /** What a user should hear before this model answers. */
  caveats({ structured }: { structured: boolean }): string[] {
    const [other] = this.#overlooked;
    return [
      other && `The built-in model answers, as the default. To use "${other}": mur model default ${other}`,
      structured &&
        this.isEmbedded &&
        `The built-in model is small, and may invent a field that is not there.\nFor a stronger one: ${ADD_A_MODEL}`,
    ].filter((caveat) => typeof caveat === 'string');
  }

  /** Throws `Refusal` when the server says no; `explain` words that for a person. */
  async ask(asked: Prompt, listener: Listener): Promise<Reply> {
    const adapter = ADAPTERS[this.#provider.api];
    const prompt = withValidReasoning({ maxTokens: this.traits.maxTokens, ...asked }, this.entry.model);
    const body = adapter.body(prompt, {
      model: this.#name,
      official: this.#baseUrl === this.#provider.official?.baseUrl,
    });
    try {
      return withBoundReasoning(
        await exchange(adapter, () => this.#locate(adapter), body, listener),
        prompt,
        this.entry.model,
      );
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      if (this.isEmbedded)
        throw new MurError(
          'model-unavailable',
          `The built-in model stopped: ${error.message}.`,
          'Try again; engine.log in the mur home may say why.',
        );
      const cause = `No answer from "${this.key}" at ${new URL(this.#baseUrl).origin}: ${error.message}.`;
      throw new MurError(
        'model-unreachable',
        cause,
        'Check that the server is running and reachable, and its base_url in models.yaml.',
      );
    }
  }

  learn(lesson: Partial<Traits>): void {
    this.traits = tightened(this.traits, lesson);
  }

  /** The server's words on one line, without the key or a picture that it echoed. */
  quote({ message }: Refusal): string {
    const words = (this.#secret ? message.replaceAll(this.#secret, '[key]') : message).replace(
      /[\w+/-]{100,}=*/g,
      '[…]',
    );
    const line = words.replace(/[\s\p{Cc}\ufffd]+/gu, ' ').trim();
    return line.length > MAX_QUOTED_CHARACTERS ? `${line.slice(0, MAX_QUOTED_CHARACTERS)}…` : line;
  }

  explain(refusal: Refusal): MurError {
    const { status } = refusal;
    const cause = `The server of "${this.key}" answered ${status}: ${this.quote(refusal)}`;
    if (isOverflow(refusal))
      return new MurError('context-full', cause, 'Send less at once, or use a model with a larger context.');
    if (status === 429 || status >= 500) return new MurError('model-unavailable', cause, 'Try again later.');
    const suspects = [401, 403].includes(status) ? 'its key, and `secret`' : '`model` and `base_url`';
    return new MurError('model-refused', cause, `Check ${suspects} in its entry in models.yaml.`);
  }

  /** A built-in model may be named by its folder. */
  get #name(): string {
    return this.isEmbedded ? expandTilde(this.entry.model) : this.entry.model;
  }

  async #locate(adapter: Adapter): Promise<Endpoint> {
    const socketPath = this.isEmbedded ? await (await import('./embedded/index.ts')).engineSocket() : undefined;
    return { url: new URL(this.#baseUrl + adapter.path), socketPath, headers: adapter.headers(this.#secret) };
  }
}
