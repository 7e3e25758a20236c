// For a model without vision: has another model put each new picture into words.
import { type Message, type PicturePart, picturesOf, textOf, textPart } from '../../models/conversation.ts';
import type { Model } from '../../models/model.ts';
import { type ImageRef, isWithheld, withhold } from '../../vision/picture.ts';
import type { WithheldReceipt } from '../../vision/receipt.ts';
import type { Store } from '../../vision/store.ts';
import type { Outcome, TurnRequest } from '../types.ts';

const MAX_QUESTION_CHARACTERS = 2000;

export class Describer {
  /** The pictures that it could not describe. Each is tried once. */
  readonly failures = new Map<PicturePart, WithheldReceipt>();
  readonly #model: Model;
  readonly #store: Store;
  readonly #ask: (request: TurnRequest) => Promise<Outcome>;

  /** `ask` runs a turn of `model`'s own. */
  constructor(model: Model, store: Store, ask: (request: TurnRequest) => Promise<Outcome>) {
    this.#model = model;
    this.#store = store;
    this.#ask = ask;
  }

  /** Writes a description on each picture of the turn that has none yet. */
  async describe(messages: Message[]): Promise<void> {
    const prompt = this.#prompt(messages);
    for (const part of messages.flatMap(picturesOf)) {
      const { picture } = part;
      if (!isWithheld(picture) && !part.description && !this.failures.has(part)) await this.#one(part, picture, prompt);
    }
  }

  async #one(part: PicturePart, image: ImageRef, prompt: string): Promise<void> {
    const { source, name, view, sha256 } = image;
    const attachment = { type: 'attachment', name, view, content: () => this.#store.get(sha256) } as const;
    const { text, images, error } = await this.#ask({ parts: [attachment, textPart(prompt)], requireImages: true });
    const [receipt] = images;
    const describedBy = this.#model.key;
    if (!error && receipt?.status === 'delivered') {
      part.description = { text, receipt: { ...receipt, source, status: 'described', describedBy } };
      return;
    }
    const cause = error?.code === 'image-withheld' && receipt?.status === 'withheld' ? receipt.detail : error?.message;
    const detail = `The model cannot see, and its describer "${describedBy}" failed. ${cause?.replaceAll('\n', ' ')}`;
    this.failures.set(part, withhold(image, 'model-cannot-see', detail));
  }

  /** The user's words go without the names of files, from which a describer might answer. */
  #prompt([opening]: Message[]): string {
    const words = opening?.parts.flatMap((part) => (part.type === 'text' ? textPart(part.nameless ?? part.text) : []));
    const question = textOf(words ?? []).slice(0, MAX_QUESTION_CHARACTERS);
    // A small model follows only short orders.
    if (this.#model.traits.guesses) return `${question}\nDescribe the picture, and read out any text in it.`.trim();
    return [
      'Describe this picture for a model that cannot see it and has to answer the request below.',
      'Give every detail that bears on the request, copy any text exactly, and say what you cannot make out.',
      `\nThe request: ${question || 'Describe the picture.'}`,
    ].join(' ');
  }
}
