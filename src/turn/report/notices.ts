// What mur tells the user in its own words, beyond the receipts. For a model that guesses, that is the reply itself.
import { basename } from 'node:path';
import { count } from '../../base/format.ts';
import { type Message, picturesOf } from '../../models/conversation.ts';
import type { Excerpt } from '../../tools/text-file.ts';
import { isWithheld } from '../../vision/picture.ts';
import type { WithheldReceipt } from '../../vision/receipt.ts';
import type { Plan } from '../request/plan.ts';
import type { TurnRecord } from '../types.ts';
import { NOT_SHOWN } from './steps.ts';

export class Disclosure {
  readonly notices = new Set<string>();
  /** The pictures that the user attached or named, and that the model does not get. */
  withheld: WithheldReceipt[] = [];
  readonly #history: TurnRecord[];
  readonly #guesses: boolean;
  readonly #unread: string[] = [];
  #filesRead = 0;
  #carriedOver?: string;

  constructor(history: TurnRecord[], guesses: boolean) {
    this.#history = history;
    this.#guesses = guesses;
  }

  get gotFile(): boolean {
    return this.#filesRead > 0;
  }

  /** A line for each picture or file that the user meant the model to get, and it did not. */
  get missing(): string | undefined {
    const lines = [...this.withheld.map(({ name, detail }) => notShown(name, detail)), ...this.#unread];
    return lines.join('\n') || this.#carriedOver;
  }

  /** What goes before the answer of a model that would not say it. */
  get preface(): string {
    return this.#guesses && this.missing ? `${this.missing}\nThe model saw only the rest, and says:\n\n` : '';
  }

  fileRead(path: string, { cutAt, midLine }: Partial<Excerpt> = {}): void {
    this.#filesRead++;
    if (!cutAt) return;
    const end = midLine ? 'the middle of its first line' : `line ${cutAt - 1}`;
    this.notices.add(`${basename(path)} is too long for this model, which got it only up to ${end}.`);
  }

  fileUnread(path: string, why: string): void {
    this.#unread.push(notShown(path, why));
    if (!this.#guesses) this.notices.add(notShown(path, why));
  }

  toolsOffered(taken: number, all: number): void {
    if (taken < all) {
      this.notices.add(`The model takes only the first ${taken} of its ${all} tools. Remove an MCP server.`);
    }
  }

  planned(plan: Plan, current: Message[]): void {
    const wanted = current.filter(({ role }) => role === 'user').flatMap(picturesOf);
    this.withheld = wanted.flatMap((part) => plan.withheld.get(part) ?? []);

    // Pictures of earlier turns get no new receipt, so a change in their fate is told here, once.
    const own = new Set(current.flatMap(picturesOf));
    for (const [part, receipt] of plan.withheld) {
      if (own.has(part) || isWithheld(part.picture) || part.overBudget) continue;
      const notice = `From earlier, ${notShown(receipt.name, receipt.detail)}`;
      if (!this.#history.some((turn) => hasTold(turn, receipt, notice))) this.notices.add(notice);
    }
    // Other models get a note for a picture that gave way. This one cannot be told, so the user must know.
    if (this.#guesses && plan.droppedPictures && plan.fits.size > plan.oldPictures) {
      this.notices.add(
        `The model now sees only the last ${count(plan.fits.size, 'picture')}. Name an earlier one to show it again.`,
      );
    }
  }

  /** The whole reply, when a model that guesses would have nothing to go by but what is missing. */
  replyInPlaceOfModel({ fits, oldPictures }: Plan): string | undefined {
    if (!this.#guesses || fits.size > oldPictures || this.gotFile) return undefined;
    if (!this.#history.some(({ delivered }) => delivered)) {
      this.#carriedOver = this.#history.findLast(({ missing }) => missing)?.missing;
    }
    return this.missing;
  }
}

function notShown(name: string, why: string): string {
  return basename(name) + NOT_SHOWN + why;
}

function hasTold({ images, notices }: TurnRecord, { id, reason }: WithheldReceipt, notice: string): boolean {
  return (
    notices.includes(notice) || images.some((told) => told.id === id && 'reason' in told && told.reason === reason)
  );
}
