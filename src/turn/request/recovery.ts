// When a server refuses a request, finds out why, so that the turn can go on with all that is not at fault.
import { type PromptMessage, type PromptPart, Refusal } from '../../models/adapter.ts';
import { isOverflow, refusesReasoning, tightened, traitsFromError } from '../../models/capabilities/from-errors.ts';
import type { Traits } from '../../models/capabilities/providers.ts';
import { reasoningOf, textOf, textPart } from '../../models/conversation.ts';
import type { Model } from '../../models/model.ts';
import type { Fit } from '../../vision/fit.ts';
import type { Ban } from '../types.ts';
import type { Plan, Situation } from './plan.ts';

/** The statuses with which servers refuse a picture. */
const SUSPICIOUS = [400, 413, 422];
/** Where a picture's cost follows its area, this takes about a quarter of the usual. */
const CRAMPED_EDGE = 1024;
const SHORT_RESULT = 2000;

interface Suspect {
  id: string;
  fit: Fit;
}

export class Recovery {
  readonly bans: Ban[] = [];
  maxOld: Situation['maxOld'];
  readonly #model: Model;
  readonly #signal: AbortSignal;
  /** A limit that is only inferred. The model keeps it once a request within it is accepted. */
  #hunch: Partial<Traits> = {};
  /** Limits for this turn alone, whose own text may be what fills the context. */
  #squeeze: Partial<Traits> = {};
  #maxResultLength?: number;
  #triedAgain = false;
  /** Reasoning that the server would not take back. */
  readonly #voided = new Set<unknown>();

  constructor(model: Model, signal: AbortSignal) {
    this.#model = model;
    this.#signal = signal;
  }

  get traits(): Traits {
    return tightened(tightened(this.#model.traits, this.#hunch), this.#squeeze);
  }

  accepted(): void {
    this.#model.learn(this.#hunch);
    this.#triedAgain = false;
  }

  /** Returns when it is worth asking again, and otherwise throws the error that ends the turn. */
  async refused(refusal: Refusal, plan: Plan, used: Traits): Promise<void> {
    const lesson = traitsFromError(refusal) ?? {};
    this.#model.learn(lesson);
    if (tightened(used, lesson) !== used) return;
    if (refusesReasoning(refusal) && this.#voidReasoning(plan)) return;
    const hopeful = isOverflow(refusal) ? this.#makeRoom(plan) : await this.#blamePictures(refusal, plan);
    if (!hopeful) throw this.#model.explain(refusal);
  }

  /** The messages without what the server has refused in them. */
  mended(messages: PromptMessage[]): PromptMessage[] {
    const most = this.#maxResultLength;
    if (!this.#voided.size && !most) return messages;
    const cut = (part: PromptPart): PromptPart =>
      most && part.type === 'text' && part.text.length > most
        ? textPart(`${[...part.text.slice(0, most + 1)].slice(0, -1).join('')}\n[The rest is left out for room.]`)
        : part;
    return messages.map((message) => {
      if (message.role === 'assistant') {
        return { ...message, parts: message.parts.filter((part) => !this.#voided.has(part)) };
      }
      return message.role === 'tool' ? { ...message, parts: message.parts.map(cut) } : message;
    });
  }

  get hasCutResults(): boolean {
    return this.#maxResultLength !== undefined;
  }

  #voidReasoning({ messages }: Plan): boolean {
    const before = this.#voided.size;
    const reasoning = messages.flatMap((message) => (message.role === 'assistant' ? reasoningOf(message) : []));
    for (const part of reasoning) this.#voided.add(part);
    return this.#voided.size > before;
  }

  /** What is old gives way first. Then this turn's results are cut, its pictures shrink, and at last fewer of them go. */
  #makeRoom({ turns, oldPictures, fits, messages }: Plan): boolean {
    this.maxOld = { turns: turns.kept >> 1, pictures: oldPictures >> 1 };
    if (turns.kept + oldPictures > 0) return true;
    const results = messages.map((message) => (message.role === 'tool' ? textOf(message.parts).length : 0));
    const longest = this.#maxResultLength ?? Math.max(...results);
    if (longest > SHORT_RESULT) {
      this.#maxResultLength = longest >> 1;
      return true;
    }
    const images = [...fits.values()].flatMap((fit) => fit.images);
    const edge = Math.max(...images.map(({ width, height }) => Math.max(width, height)));
    const tighter =
      edge > CRAMPED_EDGE ? { maxEdge: CRAMPED_EDGE } : images.length > 1 && { maxImages: images.length >> 1 };
    this.#squeeze = { ...this.#squeeze, ...tighter };
    return Boolean(tighter);
  }

  async #blamePictures(refusal: Refusal, { fits }: Plan): Promise<boolean> {
    if (!SUSPICIOUS.includes(refusal.status) || !fits.size) return false;
    if (!this.#triedAgain) {
      this.#triedAgain = true;
      return true;
    }
    const suspects = [...fits].map(([{ picture }, fit]) => ({ id: picture.id ?? '', fit }));
    const { culprits, mostAccepted } = await this.#bisect(suspects);
    if (!culprits.length) {
      this.#hunch = { maxImages: mostAccepted };
      return mostAccepted < imageCount(suspects);
    }
    // A server that refuses everything says nothing about pictures.
    if (!mostAccepted && (await this.#probe([]))) return false;
    this.bans.push(...culprits);
    return true;
  }

  async #bisect(suspects: Suspect[]): Promise<{ culprits: Ban[]; mostAccepted: number }> {
    const culprits: Ban[] = [];
    let mostAccepted = 0;
    const groups = halves(suspects);
    for (let group = groups.pop(); group; group = groups.pop()) {
      const refusal = await this.#probe(group);
      if (!refusal) mostAccepted = Math.max(mostAccepted, imageCount(group));
      else if (group.length > 1) groups.push(...halves(group));
      else culprits.push(...group.map(({ id }) => this.#ban(id, refusal)));
    }
    return { culprits, mostAccepted };
  }

  /** Sends these pictures and next to nothing else. */
  async #probe(suspects: Suspect[]): Promise<Refusal | undefined> {
    const parts = [textPart('Reply with OK.'), ...suspects.flatMap(({ fit }) => fit.images)];
    try {
      await this.#model.ask(
        { system: '', tools: [], maxTokens: 16, messages: [{ role: 'user', parts }] },
        { signal: this.#signal },
      );
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!SUSPICIOUS.includes(error.status)) throw this.#model.explain(error);
      return error;
    }
  }

  #ban(id: string, refusal: Refusal): Ban {
    const detail = `The model's server refuses this picture, also alone (${this.#model.quote(refusal)}). Try another model.`;
    return { id, model: this.#model.key, detail };
  }
}

function halves<Item>(items: Item[]): Item[][] {
  const middle = items.length >> 1;
  return [items.slice(middle), items.slice(0, middle)].filter((half) => half.length);
}

function imageCount(suspects: Suspect[]): number {
  return suspects.reduce((sum, { fit }) => sum + fit.images.length, 0);
}
