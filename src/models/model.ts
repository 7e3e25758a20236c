// A model that can be asked: its adapter, its key, and what has been learnt about it since start-up.
import { MurError } from '../base/errors.ts';
import { expandTilde } from '../base/home.ts';
import type { Endpoint } from '../base/http.ts';
import { isLoopback } from '../base/loopback.ts';
import type { OnProgress } from '../base/progress.ts';
import { tryAgain } from '../base/retry-after.ts';
import { quoted } from '../base/text.ts';
import { type Adapter, type Prompt, Refusal, type Reply } from './adapter.ts';
import { anthropic } from './apis/anthropic/index.ts';
import { chat } from './apis/chat/index.ts';
import { gemini } from './apis/gemini/index.ts';
import { ollama } from './apis/ollama/index.ts';
import { responses } from './apis/responses/index.ts';
import { Capabilities } from './capabilities/capabilities.ts';
import { isOverflow, refusesThinking } from './capabilities/from-errors.ts';
import { type Address, type Api, addressOf, addressText, traitsOf } from './capabilities/providers.ts';
import type { Entry } from './config/entry.ts';
import { type ExtraHeaders, resolveHeaders } from './config/headers.ts';
import type { Choice } from './config/registry.ts';
import { resolveSecret } from './config/secrets.ts';
import { textPart } from './conversation.ts';
import type { Catalog } from './discovery/catalog.ts';
import type { Answer } from './discovery/server.ts';
import { exchange, type Listener, NoAnswer } from './exchange.ts';
import { inlinedSchema } from './inline-schema.ts';
import { MarkupFilter } from './markup/filter.ts';
import { replayedFor, signed } from './replay.ts';
import { serialize } from './serialize.ts';

const ADAPTERS: Record<Api, Adapter> = { anthropic, responses, chat, gemini, ollama };
const MOST_THINKING_FORMS = 3;

export class Model {
  readonly key: string;
  readonly entry: Entry;
  /** The unknown keys of the files that describe it, a line each. */
  readonly warnings: string[];
  /** Looks at pictures for this model, should it turn out not to see. */
  readonly describer?: Model;
  readonly capabilities: Capabilities;
  /** The user's other models, when the built-in one answers only because it is the default. */
  readonly overlooked: string[];
  readonly #address: Address;
  readonly #adapter: Adapter;
  #secret?: string;
  /** The environment variable that the key was read from. */
  #secretVariable?: string;
  #extra: ExtraHeaders = { values: {}, secrets: [] };
  #refusedThinking = 0;
  #startsInReasoning = false;
  #probing?: Promise<void>;

  /** With `redact`, as if its entry had `vision.redact`. A describer would put secrets into words, so it gets none either. */
  constructor({ key, entry, overlooked = [], describer, warnings = [] }: Choice, { redact = false } = {}) {
    const traits = traitsOf(entry);
    const redacts = redact || traits.redacts;
    this.warnings = warnings;
    this.key = key;
    this.entry = entry;
    this.describer = describer && new Model({ ...describer, warnings }, { redact: redacts });
    this.capabilities = new Capabilities({ ...traits, redacts });
    this.overlooked = overlooked;
    this.#address = addressOf(entry);
    this.#adapter = ADAPTERS[this.#address.api];
  }

  get isEmbedded(): boolean {
    return this.entry.provider === 'embedded';
  }

  /** Where its server is, for people. The built-in model has none. */
  get address(): string | undefined {
    return this.isEmbedded ? undefined : addressText(this.#address);
  }

  /** A line for this model and for its describer, where the environment and no file says where pictures go. */
  get envAddresses(): string[] {
    const own = this.#address.urlVariable ? [`The model "${this.key}" is at ${this.address}.`] : [];
    return [...own, ...(this.describer?.envAddresses ?? [])];
  }

  /** Fetches the secret, so that a missing one is reported before any work is done. */
  async unlock(): Promise<this> {
    const { keyVariable: usual, baseUrl, official } = this.#address;
    this.#extra = await resolveHeaders(this.entry.headers ?? {}, `The model "${this.key}"`);
    // A server on this machine seldom wants a key, and a gateway may take one in a header of its own.
    const optional = isLoopback(new URL(baseUrl).hostname) || (!official && this.#extra.secrets.length > 0);
    const reference = this.entry.secret ?? (usual && (process.env[usual] || !optional) ? `env:${usual}` : undefined);
    this.#secret =
      reference && (await resolveSecret(reference, `The model "${this.key}"`, 'its `secret` in models.yaml'));
    this.#secretVariable = /^env:(.+)/.exec(reference ?? '')?.[1];
    await this.describer?.unlock();
    return this;
  }

  /** Learns, once, what the server can say and the entry does not. Never throws. */
  probe(): Promise<void> {
    this.#probing ??= this.#probe();
    return this.#probing;
  }

  /** What its server says that it serves. */
  async catalog(signal?: AbortSignal): Promise<Answer<Catalog>> {
    return (await import('./discovery/list.ts')).listModels(this.#address, this.#headers, signal);
  }

  /** Downloads what a built-in model needs. Gives `true` the first time. */
  async pull(onProgress: OnProgress, signal?: AbortSignal): Promise<boolean> {
    return this.isEmbedded && (await import('../engine/index.ts')).pull(this.#name, { onProgress, signal });
  }

  /** Throws `Refusal` when the server says no; `explain` words that for a person. */
  async ask(asked: Prompt, listener: Listener): Promise<Reply> {
    const { api, baseUrl, official } = this.#address;
    const { maxTokens, takesSystem, takesSchemaRefs } = this.capabilities.traits;
    const author = { name: [api, baseUrl, this.entry.model].join(' '), bindsReasoning: this.#adapter.bindsReasoning };
    const tools = takesSchemaRefs
      ? asked.tools
      : asked.tools.map((tool) => ({ ...tool, parameters: inlinedSchema(tool.parameters) }));
    const prompt = replayedFor({ maxTokens, ...(takesSystem ? asked : withSystemAsUser(asked)), tools }, author);
    // Vendors and our engine leave no markup in a text, so a tag there is part of the answer.
    if (official || this.isEmbedded) return signed(await this.#exchange(prompt, listener), prompt, author);
    const filter = new MarkupFilter(listener, asked.tools, this.#startsInReasoning);
    const reply = filter.finish(await this.#exchange(prompt, filter));
    this.#startsInReasoning = filter.startsInReasoning;
    return signed(reply, prompt, author);
  }

  quote({ message }: Refusal): string {
    return quoted(message, [this.#secret, ...this.#extra.secrets]);
  }

  explain(refusal: Refusal): MurError {
    const { status } = refusal;
    if (status === 402) {
      const cause = `The account behind "${this.key}" has no credit left: ${this.quote(refusal)}`;
      return new MurError('model-refused', cause, 'Add credit or raise its spending limit, or use another model.');
    }
    const cause = `The server of "${this.key}" answered ${status}: ${this.quote(refusal)}`;
    if (isOverflow(refusal)) {
      return new MurError('context-full', cause, 'Send less at once, or use a model with a larger context.');
    }
    if (status === 429 || status >= 500) return new MurError('model-unavailable', cause, tryAgain(refusal.waitMs));
    const remedy = [401, 403].includes(status)
      ? `Check its key, and \`secret\` in its entry in models.yaml.${fromVariable('key', this.#secretVariable)}`
      : 'Check `model`, `api` and `base_url` in its entry in models.yaml.';
    return new MurError('model-refused', cause, remedy + fromVariable('address', this.#address.urlVariable));
  }

  /** A built-in model may be named by its folder. */
  get #name(): string {
    return this.isEmbedded ? expandTilde(this.entry.model) : this.entry.model;
  }

  get #headers(): Record<string, string> {
    return { ...this.#adapter.headers(this.#secret), ...this.#extra.values };
  }

  async #exchange(prompt: Prompt, listener: Listener): Promise<Reply> {
    const { api, official } = this.#address;
    const { contextWindow, takesStreamOptions } = this.capabilities.traits;
    const level = this.entry.thinking ?? (api === 'ollama' ? 'off' : undefined);
    const refused = this.#refusedThinking;
    const thinking = level && { level, refused };
    const target = { model: this.#name, official, contextWindow, takesStreamOptions, thinking };
    const body = serialize(prompt, (hollow) => this.#adapter.body(hollow, target));
    try {
      const reply = await exchange(this.#adapter, () => this.#locate(), body, listener);
      // Through Responses, llama.cpp and Ollama call an answer complete that they have cut off.
      const isAtLimit = api === 'responses' && reply.usage.output_tokens === prompt.maxTokens;
      return isAtLimit && reply.stop === 'end' ? { ...reply, stop: 'length' } : reply;
    } catch (error) {
      if (error instanceof NoAnswer) throw this.#unreachable(error);
      if (!(thinking && refused < MOST_THINKING_FORMS && error instanceof Refusal && refusesThinking(error)))
        throw error;
      this.#refusedThinking = Math.max(this.#refusedThinking, refused + 1);
      return this.#exchange(prompt, listener);
    }
  }

  async #locate(): Promise<Endpoint> {
    const socketPath = this.isEmbedded ? await (await import('../engine/index.ts')).engineSocket() : undefined;
    const url = new URL(this.#address.baseUrl + this.#adapter.path(this.#name));
    return { url, socketPath, headers: this.#headers };
  }

  async #probe(): Promise<void> {
    const { model, capabilities, context_window, vision } = this.entry;
    // A server that is not the vendor's is asked in any case: its context may be small, and overflow silently.
    if (this.isEmbedded || (capabilities && (this.#address.official || context_window))) return;
    const { probe } = await import('./capabilities/probe.ts');
    const findings = await probe({ ...this.#address, model, headers: this.#headers });
    if (!findings) this.#probing = undefined;
    const { sees, callsTools, contextWindow, toolImages, takesSchemaRefs } = findings ?? {};
    this.capabilities.learn({
      takesSchemaRefs,
      ...(!capabilities && { sees, callsTools }),
      ...(!context_window && { contextWindow }),
      ...(!vision?.tool_images && { toolImages }),
    });
  }

  #unreachable({ message }: NoAnswer): MurError {
    if (this.isEmbedded) {
      const remedy = 'Try again; engine.log in the mur home may say why.';
      return new MurError('model-unavailable', `The built-in model stopped: ${message}.`, remedy);
    }
    const cause = `No answer from "${this.key}" at ${new URL(this.#address.baseUrl).origin}: ${message}.`;
    const remedy = 'Check that the server is running and reachable, and its base_url in models.yaml.';
    return new MurError('model-unreachable', cause, remedy + fromVariable('address', this.#address.urlVariable));
  }
}

/** The end of a remedy. A running agent reads a corrected file again, but cannot see a corrected variable. */
function fromVariable(what: string, variable: string | undefined): string {
  return variable ? ` The ${what} comes from ${variable}, which an agent reads only when it starts or restarts.` : '';
}

function withSystemAsUser(prompt: Prompt): Prompt {
  const [first, ...rest] = prompt.messages;
  if (!prompt.system || first?.role !== 'user') return prompt;
  const opening = { ...first, parts: [textPart(`${prompt.system}\n\n`), ...first.parts] };
  return { ...prompt, system: '', messages: [opening, ...rest] };
}
