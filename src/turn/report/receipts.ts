// Keeps the account of one turn's pictures, from which its receipts are written.
import type { Failure } from '../../base/errors.ts';
import { type Message, type PicturePart, picturesOf } from '../../models/conversation.ts';
import { receiptFor } from '../../vision/captions.ts';
import { isWithheld, turnFailed } from '../../vision/picture.ts';
import type { Receipt } from '../../vision/receipt.ts';
import type { Plan } from '../request/plan.ts';
import type { Shown } from '../types.ts';
import { shownOf } from './steps.ts';

export class Receipts {
  readonly #messages: Message[];
  readonly #receipts = new Map<PicturePart, Receipt>();
  readonly #onChange: (shown: Shown) => void;
  #modelWasCalled = false;

  /** `messages` are the turn's own, and go on growing. */
  constructor(messages: Message[], onChange: (shown: Shown) => void = () => {}) {
    this.#messages = messages;
    this.#onChange = onChange;
  }

  planned(plan: Plan): void {
    this.#enter(plan, 'ready');
  }

  calling(): void {
    this.#modelWasCalled = true;
  }

  /** A server accepted the request with this plan. */
  accepted(plan: Plan): void {
    this.#enter(plan, 'delivered');
  }

  /** One for each picture, in the order in which they came. */
  receipts(error: Failure | undefined): Receipt[] {
    // Beside a withheld picture that stopped the turn before any request, a good one is still ready.
    const lost = error && (this.#modelWasCalled || error.code !== 'image-withheld');
    const receipts = this.#pictures().map((part) => {
      const { picture } = part;
      const receipt = this.#receipts.get(part);
      if (isWithheld(picture)) return picture;
      if (receipt && !(receipt.status === 'ready' && lost)) return receipt;
      return turnFailed(picture);
    });
    // The same fate of the same picture is told once.
    const fate = (receipt: Receipt): string =>
      [receipt.name, receipt.id, 'reason' in receipt ? receipt.reason : ''].join('\n');
    const told = new Set<string>();
    return receipts.filter((receipt) => !told.has(fate(receipt)) && told.add(fate(receipt)));
  }

  #enter({ fits, withheld, described }: Plan, status: 'ready' | 'delivered'): void {
    for (const part of this.#pictures()) {
      if (this.#receipts.get(part)?.status === 'delivered') continue;
      const fit = fits.get(part);
      const receipt =
        fit && !isWithheld(part.picture)
          ? receiptFor(part.picture, fit, status)
          : (described.get(part)?.receipt ?? withheld.get(part));
      if (!receipt) continue;
      const isNews = receipt.status !== this.#receipts.get(part)?.status;
      this.#receipts.set(part, receipt);
      if (isNews) this.#onChange(shownOf(receipt, part.picture));
    }
  }

  #pictures(): PicturePart[] {
    return this.#messages.flatMap(picturesOf);
  }
}
